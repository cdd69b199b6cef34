// Becoming an account's player and ceasing to be, and where each leads.
/** @import { Grant } from '../types.js' */
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { opponentIn } from '../net/own-battles.js';
import { adopt, liveCreated, liveMatch, session } from '../net/session.js';
import { tab } from '../net/storage.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { showError, toast } from '../ui/notices.js';
import { beginSearch } from '../ui/play.js';
import { currentRoute, go, redirect, refresh } from '../ui/router.js';
import { preferredTerms } from '../ui/search.js';
import { keepInvite } from './fields.js';

/** @param {string | null} route */
export const returnAfterSignIn = (route) => tab.save('afterSignIn', route);

/** Shows a route afresh in place of the present one, which may be the same. @param {string} route */
export const showAfresh = (route) => (route === currentRoute() ? refresh() : redirect(route));

/** Plays on as the account. @param {Grant} grant @param {string[]} [aim] `ranked` if that was the aim, and any one rule set */
export function enter(grant, [aim, ruleset] = []) {
  const route = tab.load('afterSignIn', '/');
  returnAfterSignIn(null);
  keepInvite(null);
  adopt(grant);
  redirect(aim === 'ranked' ? '/' : route);
  if (aim === 'ranked')
    beginSearch(ruleset ? { rulesets: [ruleset], rated: true } : preferredTerms(true)).catch(showError);
}

/** @param {string} farewell */
export function leave(farewell) {
  returnAfterSignIn(null);
  adopt(null);
  toast(farewell);
  showAfresh('/');
}

/** @param {string} question @param {string} answer @returns {Promise<boolean>} whether to go on, despite any battle under way */
async function mayLeaveBattle(question, answer) {
  // An account finds its parked battles again at the next sign-in, and a guest doesn't.
  const match = liveMatch() ?? (session.player?.guest && session.battles.all.find(opponentIn)?.id);
  if (!match) return true;
  const created = liveCreated();
  const isRated = created?.mode === 'ranked' || (created?.tournament && created.ruleset && !created.unrated);
  const warning = t(isRated ? 'account.leaves_rated_battle' : 'account.leaves_battle');
  const chosen = await ask(question, h('p', {}, warning), t('account.back_to_battle'), answer);
  if (chosen && chosen !== answer) go(`/match/${match}`);
  return chosen === answer;
}

export const maySignIn = () => mayLeaveBattle(t('account.sign_in.question'), t('account.sign_in'));

export async function signOut() {
  if (!(await mayLeaveBattle(t('account.sign_out.question'), t('account.sign_out')))) return;
  await request('DELETE', '/tokens/current');
  leave(t('account.signed_out'));
}
