// A change to an account needs proof of its owner: the password, or a fresh sign-in through a provider.
/** @import { Child } from '../ui/dom.js' */
/** @import { FormValues } from './fields.js' */
/** @import { Part } from './part.js' */
import { t } from '../i18n/messages.js';
import { Refusal, refusedWith } from '../net/refusal.js';
import { site } from '../net/site.js';
import { serverNow } from '../net/socket.js';
import { form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { contactLine } from '../ui/site.js';
import { showAfresh } from './entrance.js';
import { passwordField } from './fields.js';
import { providerButtons } from './providers.js';

/**
 * @typedef {object} Change
 * @property {string} label the button's
 * @property {(password: string | undefined, value: FormValues) => Promise<unknown>} submit
 * @property {Child} [before] what comes above the password
 * @property {Child} [after]
 * @property {string} [passwordLabel]
 */

/** The form for a change, or else the way to a fresh sign-in that comes back to it. @param {Part} part @param {Change} change */
export function provenForm(part, { label, submit, before, after, passwordLabel = t('account.password.yours') }) {
  const { credentials, route } = part;
  const needsProof = credentials !== null && (credentials.confirmed_until ?? 0) <= serverNow();
  if (needsProof && !credentials.password) return freshSignIn(part);
  /** @param {FormValues} value */
  async function prove(value) {
    try {
      await submit(needsProof ? value('password') : undefined, value);
    } catch (error) {
      if (!refusedWith(error, 'bad_credentials')) throw error;
      // No name was asked for, so only the password can be wrong.
      if (needsProof) throw new Refusal({ code: error.code, reason: 'wrong_password' });
      toast(t('fault.confirmation_needed'), 'error');
      showAfresh(route);
    }
  }
  return form(label, prove, before, needsProof && passwordField(passwordLabel, 'password', 'current'), after);
}

/** @param {Part} part */
function freshSignIn({ credentials, route }) {
  const linked = site.providers.filter(({ id }) => credentials?.identities.some(({ provider }) => provider === id));
  return h(
    'div',
    { class: 'stack' },
    h('p', {}, t(linked.length ? 'provider.confirm.why' : 'provider.confirm.impossible')),
    providerButtons(linked, { purpose: 'confirm', from: route }) || contactLine(t('site.contact')),
  );
}
