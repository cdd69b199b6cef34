/** @import { Leaderboard } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { RANKED, presetName, ratingText } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { h } from '../ui/dom.js';
import { pagedTable, playerLink, rankBadge, tabs } from '../ui/lists.js';

const PROVISIONAL_DEVIATION = 110;

const LADDERS = /** @type {const} */ (['all', 'established', 'bots']);

/** @type {Screen} */
export async function leaderboardsScreen([ruleset = RANKED[0], ladder = 'all']) {
  const query = { provisional: String(ladder !== 'established'), bots: String(ladder === 'bots') };
  const table = await pagedTable({
    columns: [t('column.rank'), t('column.player'), t('figure.rating'), t('column.battles')],
    empty: t('leaderboards.empty'),
    load: (cursor) =>
      /** @type {Promise<Leaderboard>} */ (get(`/leaderboards/${encodeURIComponent(ruleset)}`, { ...query, cursor })),
    rows: ({ entries }) =>
      entries.map(({ rank, player, rating, deviation, games }) => [
        rankBadge(rank),
        playerLink(player),
        ratingText(rating, deviation >= PROVISIONAL_DEVIATION),
        games,
      ]),
  });
  const here = `/leaderboards/${ruleset}/${ladder}`;
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, t('leaderboards.title')),
    tabs(
      t('rules.label'),
      RANKED.map((key) => [`/leaderboards/${key}/${ladder}`, presetName(key)]),
      here,
    ),
    tabs(
      t('leaderboards.ladder'),
      LADDERS.map((key) => [`/leaderboards/${ruleset}/${key}`, t(`leaderboards.${key}`)]),
      here,
    ),
    table,
    h('p', { class: 'muted' }, t('leaderboards.provisional')),
  );
}
