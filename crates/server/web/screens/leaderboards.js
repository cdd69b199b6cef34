/** @import { Leaderboard, Player, Profile, Seasons } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { RANKED, ratingText } from '../game/words.js';
import { inTime, lookUp, t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { currentPlayer } from '../net/session.js';
import { takesNewAccounts } from '../net/site.js';
import { serverNow } from '../net/socket.js';
import { button, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { ladderColumns, ladderRow, ladderTabs } from '../ui/ladder.js';
import { pagedTable, playerLink } from '../ui/lists.js';
import { playRanked } from '../ui/play.js';

/** @type {Screen} */
export async function leaderboardsScreen([ruleset = RANKED[0], ladder]) {
  const bots = ladder === 'bots';
  const viewer = await currentPlayer();
  /** @param {Record<string, string | null>} query @returns {Promise<Leaderboard>} */
  const load = (query) => get(`/leaderboards/${encodeURIComponent(ruleset)}`, { bots: String(bots), ...query });
  const first = await load({});
  const { rank, why } = first.you ?? { rank: null, why: 'guest' };
  const [established, provisional, seasons] = await Promise.all([
    ownRow(viewer, ruleset, rank).then((pinned) =>
      pagedTable({
        name: 'established',
        columns: ladderColumns(),
        empty: t('leaderboards.empty'),
        first,
        load: (cursor) => load({ cursor }),
        rows: ({ entries }) => entries.map(ladderRow),
        pinned,
      }),
    ),
    pagedTable({
      name: 'provisional',
      columns: ladderColumns().slice(1),
      empty: '',
      load: (cursor) => load({ only_provisional: 'true', cursor }),
      rows: ({ entries }) =>
        entries.map(({ player, rating, games }) => [playerLink(player), ratingText(rating, true), games]),
    }),
    /** @type {Promise<Seasons>} */ (get('/seasons', { limit: '2' })),
  ]);
  const hasNewcomers = Boolean(provisional.querySelector('table'));
  const days = { count: first.active_days };
  const obstacle = why === 'guest' && !takesNewAccounts() ? 'signed_out' : why;
  const advice = Boolean(viewer?.bot) === bots && obstacle && lookUp(`leaderboards.you.${obstacle}`, '', days);
  const play = button(t('home.ranked'), () => playRanked(ruleset));
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, t('leaderboards.title')),
    seasonLine(seasons),
    ladderTabs('/leaderboards', ruleset, bots),
    advice && h('p', { class: 'advice' }, h('span', {}, advice), play),
    // On a new server, an empty box would push the only players out of a phone's sight.
    (first.entries.length > 0 || !hasNewcomers) && established,
    hasNewcomers && [h('h2', {}, t('leaderboards.newcomers')), provisional],
    h('p', { class: 'muted' }, t('leaderboards.terms', days), hasNewcomers && ` ${t('leaderboards.provisional')}`),
  );
}

/** @param {Player | null} viewer @param {string} ruleset @param {number | null} rank */
async function ownRow(viewer, ruleset, rank) {
  if (!viewer || rank === null) return undefined;
  /** @type {Profile} */
  const { player, ratings } = await get(`/players/${encodeURIComponent(viewer.name)}`);
  return ladderRow({ rank, player, ...ratings[ruleset] });
}

/** @param {Seasons} latest */
function seasonLine({ seasons }) {
  const season = seasons.find(({ current, ends }) => current && ends > serverNow());
  const ending = season && t('season.ends', { number: season.id, when: inTime(season.ends - serverNow()) });
  const past = seasons.some(({ current }) => !current) && link(t('season.past'), '/seasons');
  return (ending || past) && h('p', { class: 'alternative muted' }, ending && h('span', {}, ending), past);
}
