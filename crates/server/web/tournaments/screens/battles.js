// Every battle of a tournament, newest first.
/** @import { MatchList } from '../../types.js' */
/** @import { Screen } from '../../ui/router.js' */
import { t } from '../../i18n/messages.js';
import { get } from '../../net/api.js';
import { h } from '../../ui/dom.js';
import { pagedTable } from '../../ui/lists.js';
import { backLink, battleLink, describeBattle, readTournament } from '../parts.js';

/** @type {Screen} */
export async function battlesScreen([id = '']) {
  const { tournament } = await readTournament(id, { limit: '1' });
  const table = await pagedTable({
    name: 'battles',
    columns: [t('column.battle'), t('column.action')],
    empty: t('profile.no_battles'),
    load: (cursor) =>
      /** @type {Promise<MatchList>} */ (get(`/tournaments/${tournament.id}/matches`, { cursor, limit: '20' })),
    rows: ({ matches }) => matches.map((match) => [describeBattle(match), battleLink(match)]),
  });
  const title = h('h1', {}, t('tournament.battles.all'));
  return h('section', { class: 'tournament card medium stack' }, title, backLink(tournament), table);
}
