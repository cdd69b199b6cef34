/** @import { Grant, Player } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { t } from '../i18n/messages.js';
import { changePassword, register, signIn } from '../net/accounts.js';
import { request } from '../net/api.js';
import { opponentIn } from '../net/own-battles.js';
import { Refusal, refusedWith } from '../net/refusal.js';
import { adopt, currentPlayer, liveCreated, liveMatch, session } from '../net/session.js';
import { actions, blamedFor, button, field, form, link } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { profileRoute } from '../ui/lists.js';
import { showError, toast } from '../ui/notices.js';
import { beginSearch } from '../ui/play.js';
import { go, redirect, refresh } from '../ui/router.js';
import { preferredTerms } from '../ui/search.js';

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

/** Plays on as the account. @param {Grant} grant @param {string[]} aim the route's end: `ranked` if that was the aim, and any one rule set */
function enter(grant, [aim, ruleset]) {
  adopt(grant);
  redirect('/');
  if (aim === 'ranked')
    beginSearch(ruleset ? { rulesets: [ruleset], rated: true } : preferredTerms(true)).catch(showError);
}

/** @param {string} question @param {string} answer @returns {Promise<boolean>} whether to go on, despite any battle under way */
async function mayLeaveBattle(question, answer) {
  // An account finds its parked battles again at the next sign-in, and a guest doesn't.
  const match = liveMatch() ?? (session.player?.guest && session.battles.all.find(opponentIn)?.id);
  if (!match) return true;
  const warning = t(liveCreated()?.mode === 'ranked' ? 'account.leaves_rated_battle' : 'account.leaves_battle');
  const chosen = await ask(question, h('p', {}, warning), t('account.back_to_battle'), answer);
  if (chosen && chosen !== answer) go(`/match/${match}`);
  return chosen === answer;
}

/** @param {string} question @param {HTMLElement} answer */
const alternative = (question, answer) => h('p', { class: 'alternative' }, h('span', {}, question), answer);

/** @type {Screen} */
export function registerScreen(aim) {
  if (session.player?.guest === false) redirect('/account');
  return h(
    'section',
    CARD,
    h('h1', {}, t(aim[0] === 'ranked' ? 'account.needed' : 'account.create')),
    h('p', {}, t('account.pitch')),
    form(
      t('account.create.action'),
      async (value) => enter(await register(credentials(value)), aim),
      nameField(t('account.name.hint')),
      passwordField(t('account.password'), 'password', 'new'),
    ),
    alternative(t('account.have_one'), link(t('account.sign_in'), ['/account', ...aim].join('/'))),
  );
}

/** @type {Screen} */
export async function accountScreen(aim) {
  const player = await currentPlayer();
  if (player && !player.guest) return manage(player);
  /** @param {FormValues} value */
  async function submit(value) {
    if (!(await mayLeaveBattle(t('account.sign_in.question'), t('account.sign_in')))) return;
    enter(await signIn(credentials(value)), aim);
  }
  return h(
    'section',
    CARD,
    h('h1', {}, t('account.sign_in.title')),
    player &&
      alternative(t('account.guest', { name: player.name }), link(t('account.guest_battles'), profileRoute(player))),
    form(t('account.sign_in'), submit, nameField(), passwordField(t('account.password'), 'password', 'current')),
    alternative(t('account.new_here'), link(t('account.create'), ['/register', ...aim].join('/'))),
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

/** Where no name was asked for, only the password can be wrong. @param {unknown} error */
function blamePassword(error) {
  throw refusedWith(error, 'bad_credentials') ? new Refusal({ code: error.code, reason: 'wrong_password' }) : error;
}

/** @param {Player} player */
function manage(player) {
  /** @param {FormValues} value */
  async function replacePassword(value) {
    await changePassword(player.name, value('password'), value('new_password')).catch(blamePassword);
    toast(t('account.password.changed'));
    refresh();
  }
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
        replacePassword,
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
    await request('DELETE', '/me', guest ? {} : { password: value('password') }).catch(blamePassword);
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
