// The parts that the forms of accounts share.
import { t } from '../i18n/messages.js';
import { tab } from '../net/storage.js';
import { blamedFor, field } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @typedef {(name: string) => string} FormValues */

export const CARD = { class: 'card narrow stack' };

/** @param {string} [hint] @param {string} [value] */
export function nameField(hint, value) {
  const input = h('input', { name: 'name', value, required: true, autocomplete: 'username', autocapitalize: 'none' });
  return blamedFor(['bad_name', 'name_taken'], field(t('account.name'), input, hint));
}

/** @param {string} label @param {string} name @param {'current' | 'new'} age */
export function passwordField(label, name, age) {
  const input = h('input', { type: 'password', name, required: true, autocomplete: `${age}-password` });
  if (age === 'new') return blamedFor(['bad_password'], field(label, input, t('account.password.hint')));
  return blamedFor(['bad_credentials'], field(label, input));
}

/** @param {string} name @param {string} [value] */
export function codeInput(name, value) {
  const typing = { autocomplete: 'off', autocapitalize: 'characters', spellcheck: 'false' };
  return h('input', { name, value, required: true, ...typing });
}

/** Keeps the code of an invite's link while the visitor looks around, or is away at a provider. @param {string | null} code */
export const keepInvite = (code) => tab.save('invite', code);

export function inviteField() {
  const input = codeInput('invite', tab.load('invite', ''));
  input.addEventListener('input', () => keepInvite(input.value));
  return blamedFor(['invite_needed', 'bad_invite'], field(t('account.invite'), input, t('account.invite.hint')));
}

/** @param {string} question @param {HTMLElement} answer */
export const alternative = (question, answer) => h('p', { class: 'alternative' }, h('span', {}, question), answer);
