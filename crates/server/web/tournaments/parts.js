// Small things that several of a tournament's views share.
/** @import { MatchSummary, Tournament, TournamentView } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
import { returnAfterSignIn } from '../account/entrance.js';
import { playerName, tournamentName, tournamentRoute } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { noSuchPage } from '../net/refusal.js';
import { takesNewAccounts } from '../net/site.js';
import { blamedFor, field, link, toggle } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { currentRoute } from '../ui/router.js';

const LONGEST_NAME = 60;

/** @param {string} id or its code @param {Record<string, string | null>} query @returns {Promise<TournamentView>} */
export const readTournament = (id, query) =>
  id ? get(`/tournaments/${encodeURIComponent(id)}`, query) : Promise.reject(noSuchPage());

/** @param {Tournament} tournament */
export const hasEnded = ({ state }) => state === 'finished' || state === 'cancelled';

/** @param {string} key names it among the screen's cards @param {string} title @param {...Child} children */
export const card = (key, title, ...children) =>
  h('section', { class: 'card stack', 'data-key': key }, h('h2', {}, title), ...children);

/** @param {Tournament} tournament */
export const backLink = (tournament) =>
  h('p', {}, link(h('bdi', {}, tournamentName(tournament)), tournamentRoute(tournament.id)));

/** The ways to an account, which lead back to this screen. */
export function accountLinks() {
  const here = currentRoute();
  const links = [link(t('account.sign_in'), '/account', 'button')];
  if (takesNewAccounts()) links.unshift(link(t('account.create'), '/register', 'button primary'));
  for (const way of links) way.addEventListener('click', () => returnAfterSignIn(here));
  return links;
}

/** @param {string} [value] */
export function nameField(value) {
  const input = h('input', {
    name: 'name',
    value,
    required: true,
    maxlength: LONGEST_NAME,
    dir: 'auto',
    autocomplete: 'off',
  });
  return blamedFor(['bad_name', 'text_length', 'text_character'], field(t('tournament.name'), input));
}

/** A moderator's switches. @param {{ listed: boolean, rated: boolean }} choices changed in place @param {boolean} mayRate */
export function staffToggles(choices, mayRate) {
  /** @param {'listed' | 'rated'} key */
  const switchFor = (key) =>
    toggle(t(`tournament.make.${key}`), t(`tournament.make.${key}.hint`), choices[key], (on) => (choices[key] = on));
  return [switchFor('listed'), mayRate && blamedFor(['not_a_ranked_set', 'guests_entered'], switchFor('rated'))];
}

/** Who played, and how it went. @param {MatchSummary} match */
export function describeBattle({ players, ended, winner, reason }) {
  const [one, other] = players.map((player) => h('bdi', {}, playerName(player)));
  const undecided = t(reason === 'aborted' ? 'result.aborted' : 'result.draw');
  const verdict = winner == null ? undecided : t('result.winner', { name: playerName(players[winner]) });
  return h('p', {}, h('b', {}, one, ' – ', other), h('small', {}, ended ? verdict : t('tournament.live')));
}

/** @param {MatchSummary} match */
export function battleLink({ id, ended, players }) {
  const action = t(ended ? 'replay.action' : 'lobby.watch');
  const [one, other] = players.map(playerName);
  const element = link(action, `/${ended ? 'replay' : 'match'}/${id}`, 'button');
  element.ariaLabel = `${action}: ${t('replay.title', { one, other })}`;
  return element;
}
