/** @import { Leaderboard } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { RANKED, presetName } from '../game/words.js';
import { get } from '../net/api.js';
import { h } from '../ui/dom.js';
import { pagedTable, playerLink, rankBadge, tabs } from '../ui/lists.js';

const PROVISIONAL_DEVIATION = 110;

/** @type {[string, string][]} */
const LADDERS = [
  ['all', 'Everyone'],
  ['established', 'Established'],
  ['bots', 'Bots'],
];

/** @type {Screen} */
export async function leaderboardsScreen([ruleset = RANKED[0], ladder = 'all']) {
  const query = { provisional: String(ladder !== 'established'), bots: String(ladder === 'bots') };
  const table = await pagedTable({
    columns: ['Rank', 'Player', 'Rating', 'Battles'],
    empty: 'Nobody is ranked here yet.',
    load: (cursor) =>
      /** @type {Promise<Leaderboard>} */ (get(`/leaderboards/${encodeURIComponent(ruleset)}`, { ...query, cursor })),
    rows: ({ entries }) =>
      entries.map(({ rank, player, rating, deviation, games }) => [
        rankBadge(rank),
        playerLink(player),
        `${Math.round(rating)}${deviation >= PROVISIONAL_DEVIATION ? '?' : ''}`,
        games,
      ]),
  });
  const here = `/leaderboards/${ruleset}/${ladder}`;
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, 'Leaderboards'),
    tabs(
      'Rules',
      RANKED.map((key) => [`/leaderboards/${key}/${ladder}`, presetName(key)]),
      here,
    ),
    tabs(
      'Ladder',
      LADDERS.map(([key, name]) => [`/leaderboards/${ruleset}/${key}`, name]),
      here,
    ),
    table,
    h(
      'p',
      { class: 'muted' },
      'A question mark means that a rating is provisional. It settles after some more battles.',
    ),
  );
}
