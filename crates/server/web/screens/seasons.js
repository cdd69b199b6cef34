// The list of past seasons, and their frozen boards.
/** @import { SeasonBoard, Seasons } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { RANKED } from '../game/words.js';
import { seasonDays, t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { currentPlayer } from '../net/session.js';
import { actions, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { ladderColumns, ladderRoute, ladderRow, ladderTabs } from '../ui/ladder.js';
import { pagedTable } from '../ui/lists.js';
import { redirect } from '../ui/router.js';

const CARD = { class: 'card medium stack' };

/** @type {Screen} */
export function seasonsScreen([id, ruleset = RANKED[0], ladder], signal) {
  return id ? seasonBoard(id, ruleset, ladder === 'bots', signal) : seasonList();
}

async function seasonList() {
  const table = await pagedTable({
    name: 'seasons',
    columns: [t('column.season'), t('column.dates')],
    empty: t('season.none'),
    load: (cursor) => /** @type {Promise<Seasons>} */ (get('/seasons', { cursor })),
    rows: ({ seasons }) =>
      seasons
        .filter(({ current }) => !current)
        .map(({ id, starts, ends }) => [
          link(t('season.title', { number: id }), `/seasons/${id}`),
          seasonDays(starts, ends),
        ]),
  });
  const live = link(t('season.live'), '/leaderboards', 'button');
  return h('section', CARD, h('h1', {}, t('season.past')), table, actions(live));
}

/** @param {string} id @param {string} ruleset @param {boolean} bots @param {AbortSignal} signal */
async function seasonBoard(id, ruleset, bots, signal) {
  const base = `/seasons/${encodeURIComponent(id)}`;
  const live = ladderRoute('/leaderboards', ruleset, bots);
  await currentPlayer();
  /** @param {string | null} cursor @returns {Promise<SeasonBoard>} */
  const load = (cursor) => get(`${base}/${encodeURIComponent(ruleset)}`, { bots: String(bots), cursor });
  const first = await load(null);
  const { season } = first;
  if (season.current) {
    if (!signal.aborted) redirect(live);
    return h('div');
  }
  const table = await pagedTable({
    name: 'season',
    columns: ladderColumns(),
    empty: t('season.empty'),
    first,
    load,
    rows: ({ entries }) => entries.map(ladderRow),
  });
  return h(
    'section',
    CARD,
    h(
      'div',
      {},
      h('p', { class: 'eyebrow' }, seasonDays(season.starts, season.ends)),
      h('h1', {}, t('season.title', { number: season.id })),
    ),
    h('p', { class: 'alternative muted' }, link(t('season.past'), '/seasons'), link(t('season.live'), live)),
    ladderTabs(base, ruleset, bots),
    table,
  );
}
