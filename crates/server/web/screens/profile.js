/** @import { MatchList, MatchSummary, Player, Profile, RatingHistory, SeasonMark, Tally, Trophy } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { ratingGraph } from '../art/rating-graph.js';
import {
  RANKED,
  matchTitle,
  presetName,
  ratingChange,
  ratingText,
  tournamentName,
  tournamentRoute,
} from '../game/words.js';
import { lookUp, number, shortDate, t } from '../i18n/messages.js';
import { blockAndReport } from '../match/conduct.js';
import { get } from '../net/api.js';
import { followedPlayers, setFollowed } from '../net/follows.js';
import { currentPlayer, ensurePlayer } from '../net/session.js';
import { accuracyHistory } from '../review/accuracy-history.js';
import { actions, button, link } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { ladderRoute } from '../ui/ladder.js';
import { challengeRoute, pagedTable, playerLink, profileRoute, rankBadge, stats } from '../ui/lists.js';
import { settle } from '../ui/settle.js';
import { staffLink } from '../ui/staff.js';

const FIRST_RATING = 1500;

/** @type {Screen} */
export async function profileScreen([name = '', chosen], signal) {
  const path = `/players/${encodeURIComponent(name)}`;
  const viewer = await currentPlayer();
  /** @type {Profile} */
  const { player, ratings, records, marks, trophies = [], versus } = await get(path);
  const sets = new Map(Object.entries(ratings));
  const games = (/** @type {string} */ key) => sets.get(key)?.games ?? 0;
  const ruleset = RANKED.includes(chosen)
    ? chosen
    : RANKED.reduce((most, key) => (games(key) > games(most) ? key : most));
  const isOther = viewer?.id !== player.id;
  const [{ points }, history, followed, accuracy] = await Promise.all([
    /** @type {Promise<RatingHistory>} */ (get(`${path}/ratings/${ruleset}`)),
    pagedTable({
      name: 'history',
      columns: [t('column.result'), t('column.opponent'), t('column.battle')],
      empty: t('profile.no_battles'),
      load: (cursor) => /** @type {Promise<MatchList>} */ (get(`${path}/matches`, { cursor, limit: '20' })),
      rows: ({ matches }) => matches.map((match) => historyRow(match, player)),
    }),
    // If the list can't be had, Follow stays on offer: following twice does no harm.
    isOther ? followedPlayers().catch(() => []) : [],
    accuracyHistory(path),
  ]);
  const isFollowed = followed.some((entry) => entry.player.id === player.id);
  const battles = points.filter(({ refund }) => !refund).length;
  const origin = battles && battles === games(ruleset) ? [{ ...points[0], rating: FIRST_RATING }] : [];
  const cards = RANKED.map((key) => {
    const rating = sets.get(key);
    const figure = rating?.games ? ratingText(rating.rating, rating.provisional) : '–';
    const rank = records[key]?.rank;
    const props = { href: `#${profileRoute(player)}/${key}`, 'aria-current': key === ruleset && 'page' };
    return h(
      'a',
      props,
      presetName(key),
      h('b', {}, figure),
      h('small', {}, t('profile.battles', { count: games(key) })),
      rank && h('small', {}, t('profile.ranked', { rank })),
    );
  });
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, player.name),
    isOther &&
      actions(link(t('challenge.action'), challengeRoute(player), 'button primary'), followButton(player, isFollowed)),
    h('nav', { class: 'ratings-nav', 'aria-label': t('help.ratings') }, cards),
    records[ruleset] && recordPanel(records[ruleset]),
    points.length
      ? ratingGraph([...origin, ...points])
      : h('p', { class: 'empty' }, t('profile.no_rated', { ruleset: presetName(ruleset) })),
    versus && versusPanel(versus, player),
    accuracy,
    trophies.length > 0 && [h('h2', {}, t('profile.trophies')), trophyList(trophies)],
    marks.length > 0 && [h('h2', {}, t('profile.marks')), markList(marks, player)],
    h('h2', {}, t('profile.history')),
    history,
    isOther &&
      actions(
        blockAndReport(player),
        staffLink(t('staff.record'), `/console/player/${player.id}`, 'button quiet', signal),
      ),
  );
}

/** @param {Player} player @param {boolean} isFollowed */
function followButton({ id }, isFollowed) {
  const label = () => t(isFollowed ? 'follow.undo' : 'follow.action');
  const control = button(label(), async () => {
    await ensurePlayer();
    await setFollowed(id, !isFollowed);
    isFollowed = !isFollowed;
    setText(control, label());
    settle();
  });
  return control;
}

/** @param {Tally} tally @returns {[string, string][]} */
function tallyFigures({ wins, losses, draws }) {
  /** @type {[string, string][]} */
  const figures = [
    [t('figure.wins'), number(wins)],
    [t('figure.losses'), number(losses)],
  ];
  return draws ? [...figures, [t('figure.draws'), number(draws)]] : figures;
}

/** @param {Profile['records'][string]} record */
function recordPanel({ rank, why, ...tally }) {
  const excuse = lookUp(`profile.unranked.${why}`, '');
  return h(
    'div',
    { class: 'record' },
    stats([[t('figure.rank'), rank ? number(rank) : '–'], ...tallyFigures(tally)]),
    excuse && h('p', { class: 'muted' }, excuse),
  );
}

/** @param {Tally} tally the viewer's @param {Player} player */
function versusPanel(tally, { name }) {
  const haveMet = tally.wins + tally.losses + tally.draws > 0;
  return (
    haveMet &&
    h('div', { class: 'stack versus' }, h('h2', {}, t('profile.versus', { name })), stats(tallyFigures(tally)))
  );
}

/** @param {SeasonMark[]} marks @param {Player} player */
function markList(marks, { bot }) {
  const items = marks.map(({ season, ruleset, rank }) => {
    const label = t('profile.mark', { number: season, ruleset: presetName(ruleset) });
    return h('li', {}, rankBadge(rank), link(label, ladderRoute(`/seasons/${season}`, ruleset, bot)));
  });
  return h('ul', { class: 'honours' }, items);
}

/** @param {Trophy[]} trophies */
function trophyList(trophies) {
  const items = trophies.map((trophy) => {
    const { tournament, format, rank, players, ended } = trophy;
    const facts = [t(`format.${format}`), t('listing.players', { count: players }), shortDate(ended)].join(' · ');
    const label = [h('bdi', {}, tournamentName(trophy)), h('small', {}, facts)];
    return h('li', {}, rankBadge(rank), link(label, tournamentRoute(tournament)));
  });
  return h('ul', { class: 'honours trophies' }, items);
}

/** @param {MatchSummary} match @param {Player} player */
export function historyRow(match, player) {
  const seat = match.players.findIndex(({ id }) => id === player.id);
  const undecided = t(match.reason === 'aborted' ? 'result.aborted' : 'result.draw');
  const decided =
    match.mode === 'local'
      ? t('profile.seat_won', { number: Number(match.winner) + 1 })
      : t(match.winner === seat ? 'profile.won' : 'profile.lost');
  return [
    [h('b', {}, match.winner == null ? undecided : decided), match.ratings && ` ${ratingChange(match.ratings[seat])}`],
    match.mode === 'local' ? t('profile.same_device') : playerLink(match.players[1 - seat]),
    [link(matchTitle(match), `/replay/${match.id}`), h('small', {}, shortDate(match.ended ?? match.created))],
  ];
}
