/** @import { Grant, Player } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { register } from '../net/registration.js';
import { adopt, currentPlayer, liveMatch, session } from '../net/session.js';
import { actions, blamedFor, button, field, form, link } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { profileRoute } from '../ui/lists.js';
import { showError, toast } from '../ui/notices.js';
import { begin } from '../ui/play.js';
import { preferences } from '../ui/preferences.js';
import { go, redirect, refresh } from '../ui/router.js';

/** @typedef {(name: string) => string} FormValues */

const CARD = { class: 'card narrow stack' };

/** @param {string} [hint] */
function nameField(hint) {
  const input = h('input', { name: 'name', required: true, autocomplete: 'username', autocapitalize: 'none' });
  return blamedFor(['bad_name', 'name_taken'], field(t('account.name'), input, hint));
}

/** @param {string} label @param {string} name @param {'current' | 'new'} age */
function passwordField(label, name, age) {
  const input = h('input', { type: 'password', name, required: true, autocomplete: `${age}-password` });
  if (age === 'new') return blamedFor(['bad_password'], field(label, input, t('account.password.hint')));
  return blamedFor(['bad_credentials'], field(label, input));
}

/** @param {FormValues} value */
const credentials = (value) => ({ name: value('name'), password: value('password') });

/** Plays on as the account, in ranked play if that was the aim. @param {Grant} grant @param {string | undefined} aim */
function enter(grant, aim) {
  adopt(grant);
  redirect('/');
  if (aim === 'ranked') begin({ type: 'queue_join', ruleset: preferences.ruleset, rated: true }).catch(showError);
}

/** @param {string} question @param {string} answer @returns {Promise<boolean>} whether to go on, despite any battle under way */
async function mayLeaveBattle(question, answer) {
  const match = liveMatch();
  if (!match) return true;
  const warning = t(session.created?.mode === 'ranked' ? 'account.leaves_rated_battle' : 'account.leaves_battle');
  const chosen = await ask(question, h('p', {}, warning), t('account.back_to_battle'), answer);
  if (chosen && chosen !== answer) go(`/match/${match}`);
  return chosen === answer;
}

/** @param {string} question @param {HTMLElement} answer */
const alternative = (question, answer) => h('p', { class: 'alternative' }, h('span', {}, question), answer);

/** @type {Screen} */
export function registerScreen([aim]) {
  return h(
    'section',
    CARD,
    h('h1', {}, t(aim === 'ranked' ? 'account.needed' : 'account.create')),
    h('p', {}, t('account.pitch')),
    form(
      t('account.create.action'),
      async (value) => enter(await register(credentials(value)), aim),
      nameField(t('account.name.hint')),
      passwordField(t('account.password'), 'password', 'new'),
    ),
    alternative(t('account.have_one'), link(t('account.sign_in'), aim ? '/account/ranked' : '/account')),
  );
}

/** @type {Screen} */
export async function accountScreen([aim]) {
  const player = await currentPlayer();
  if (player && !player.guest) return manage(player);
  /** @param {FormValues} value */
  async function signIn(value) {
    if (!(await mayLeaveBattle(t('account.sign_in.question'), t('account.sign_in')))) return;
    enter(await request('POST', '/tokens', credentials(value)), aim);
  }
  return h(
    'section',
    CARD,
    h('h1', {}, t('account.sign_in.title')),
    player &&
      alternative(t('account.guest', { name: player.name }), link(t('account.guest_battles'), profileRoute(player))),
    form(t('account.sign_in'), signIn, nameField(), passwordField(t('account.password'), 'password', 'current')),
    alternative(t('account.new_here'), link(t('account.create'), aim ? '/register/ranked' : '/register')),
    player && deletion(player),
  );
}

/** @param {string} farewell */
function leave(farewell) {
  adopt(null);
  toast(farewell);
  redirect('/');
}

async function signOut() {
  if (!(await mayLeaveBattle(t('account.sign_out.question'), t('account.sign_out')))) return;
  await request('DELETE', '/tokens/current');
  leave(t('account.signed_out'));
}

/** @param {FormValues} value */
async function changePassword(value) {
  await request('PUT', '/me/password', { password: value('password'), new_password: value('new_password') });
  toast(t('account.password.changed'));
  refresh();
}

/** @param {Player} player */
function manage(player) {
  return h(
    'section',
    CARD,
    h('h1', {}, player.name),
    actions(link(t('account.profile'), profileRoute(player), 'button primary'), button(t('account.sign_out'), signOut)),
    h(
      'details',
      {},
      h('summary', {}, t('account.password.change')),
      form(
        t('account.password.change.action'),
        changePassword,
        passwordField(t('account.password.current'), 'password', 'current'),
        passwordField(t('account.password.new'), 'new_password', 'new'),
      ),
    ),
    deletion(player),
  );
}

/** @param {Player} player */
function deletion({ guest }) {
  /** @param {FormValues} value */
  async function remove(value) {
    if (!(await ask(t('deletion.question'), h('p', {}, t('deletion.warning')), t('deletion.confirm')))) return;
    await request('DELETE', '/me', guest ? {} : { password: value('password') });
    leave(t('deletion.done'));
  }
  const password = !guest && passwordField(t('deletion.password'), 'password', 'current');
  return h(
    'details',
    {},
    h('summary', {}, t(guest ? 'deletion.guest' : 'deletion.account')),
    form(t('deletion.action'), remove, h('p', {}, t('deletion.effect')), password),
  );
}
