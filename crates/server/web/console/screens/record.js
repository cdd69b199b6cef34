// All that a moderator may know of one player, and do to them.
/** @import { MatchList, MatchSummary, Player } from '../../types.js' */
/** @import { Rank } from '../ranks.js' */
/** @import { Ban, PlayerRecord } from '../types.js' */
import { matchTitle, presetName, ratingText } from '../../game/words.js';
import { dateAndTime, number, t } from '../../i18n/messages.js';
import { historyRow } from '../../screens/profile.js';
import { actions, link } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { pagedTable, profileRoute, stats } from '../../ui/lists.js';
import { showError } from '../../ui/notices.js';
import { redirect } from '../../ui/router.js';
import { SteadyList } from '../../ui/steady-list.js';
import { actionButton } from '../action.js';
import { read } from '../api.js';
import { passwordReset, roleChange } from '../custody.js';
import { liveRow } from '../live-battles.js';
import { logList } from '../log-list.js';
import { banEnd, card, quotation, recordLink, standingTags } from '../parts.js';
import { reportList } from '../report-list.js';
import { banning, deletion, renaming, unbanning, warning } from '../sanctions.js';
import { shootingCard } from '../shooting.js';
import { ownRank } from '../staff.js';
import { battleLink } from './battle.js';

/** A deleted player has no record to come back to. */
const leave = () => redirect('/console/players');

/** @param {string[]} segments */
export async function recordScreen([id = '']) {
  const [record, rank] = await Promise.all([
    /** @type {Promise<PlayerRecord>} */ (read(`/players/${encodeURIComponent(id)}`)),
    ownRank(),
  ]);
  const { player, ban, live, shooting } = record;
  const [reports, ended, logged] = await Promise.all([
    reportList(rank, player.id, leave),
    endedBattles(player),
    logList(player.id),
  ]);
  const log = h('div', {}, logged);
  const password = h('div', { class: 'contents' });
  /** Reading the whole screen afresh would lose the password. @param {HTMLElement} panel */
  function showPassword(panel) {
    fill(password, panel);
    panel.focus({ preventScroll: true });
    panel.scrollIntoView({ block: 'center' });
    logList(player.id).then((list) => fill(log, list), showError);
  }
  const summary = card(
    h('div', { class: 'deed' }, h('h1', {}, h('bdi', {}, player.name)), standingTags(record)),
    h(
      'p',
      { class: 'muted' },
      t('console.record.dates', { created: dateAndTime(record.created), seen: dateAndTime(record.seen) }),
    ),
    figures(record),
    ban && banNotice(ban),
    rank.mayActOn(player)
      ? controls(record, rank, showPassword)
      : h('p', { class: 'muted' }, t('console.record.outranked')),
    password,
    !ban && !player.guest && actions(link(t('console.record.profile'), profileRoute(player))),
  );
  return [
    summary,
    live.length > 0 && card(h('h2', {}, t('console.live')), liveList(live, rank)),
    card(h('h2', {}, t('console.tab.reports')), reports),
    shooting && shootingCard(shooting),
    h(
      'div',
      { class: 'columns' },
      card(h('h2', {}, t('console.record.ended')), ended),
      card(h('h2', {}, t('console.tab.log')), log),
    ),
  ];
}

/** @param {PlayerRecord} record */
function figures({ matches, reports, ratings }) {
  /** @type {[string, string][]} */
  const rated = Object.entries(ratings).map(([ruleset, { rating, provisional, games }]) => [
    `${presetName(ruleset)} · ${t('profile.battles', { count: games })}`,
    ratingText(rating, provisional),
  ]);
  return stats([[t('column.battles'), number(matches)], [t('console.tab.reports'), number(reports)], ...rated]);
}

/** @param {Ban} ban */
const banNotice = (ban) =>
  h('div', { class: 'notice stack' }, h('b', {}, banEnd(ban)), ban.reason && quotation(ban.reason));

/** @param {PlayerRecord} record @param {Rank} rank @param {(panel: HTMLElement) => void} showPassword */
function controls({ player, role, ban }, rank, showPassword) {
  const change = role ? 'dismiss' : 'appoint';
  const custody = [
    actionButton(t(`console.${change}`), () => roleChange(player, change)),
    actionButton(t('console.password'), () => passwordReset(player, showPassword)),
  ];
  return actions(
    actionButton(t('console.warn'), () => warning(player)),
    !player.guest && actionButton(t('console.rename'), () => renaming(player)),
    actionButton(t(ban ? 'console.ban.change' : 'console.ban'), () => banning(player, ban)),
    ban && actionButton(t('console.unban'), () => unbanning(player)),
    actionButton(t('console.delete'), () => ({ ...deletion(player), after: leave })),
    rank.isAdmin && !player.guest && custody,
  );
}

/** @param {MatchSummary[]} live @param {Rank} rank */
function liveList(live, rank) {
  const list = new SteadyList();
  list.show(live.map((match) => liveRow(match, rank)));
  return list.element;
}

/** @param {Player} player */
function endedBattles(player) {
  /** @param {MatchSummary} match */
  function row(match) {
    const [result] = historyRow(match, player);
    const opponent = match.players.find(({ id }) => id !== player.id);
    const review = match.reason !== 'aborted' && link(t('review.action'), `/review/${match.id}`);
    return [
      result,
      opponent ? recordLink(opponent) : t('profile.same_device'),
      [
        h('div', { class: 'names ways' }, battleLink(matchTitle(match), match.id), review),
        h('small', {}, dateAndTime(match.ended ?? match.created)),
      ],
    ];
  }
  return pagedTable({
    name: 'ended',
    columns: [t('column.result'), t('column.opponent'), t('column.battle')],
    empty: t('profile.no_battles'),
    load: (cursor) =>
      /** @type {Promise<MatchList>} */ (read(`/players/${player.id}/matches`, { cursor, limit: '10' })),
    rows: ({ matches }) => matches.map(row),
  });
}
