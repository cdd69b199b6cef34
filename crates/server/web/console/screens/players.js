// Finding a player, and the list of those who have a role.
/** @import { Standings } from '../types.js' */
import { t } from '../../i18n/messages.js';
import { Refusal } from '../../net/refusal.js';
import { bookmark } from '../../ui/bookmarks.js';
import { field, form } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { pagedTable } from '../../ui/lists.js';
import { announce } from '../../ui/notices.js';
import { redirect } from '../../ui/router.js';
import { steadily } from '../../ui/steady-list.js';
import { read } from '../api.js';
import { card, recordLink, recordRoute, standingTags } from '../parts.js';

export async function playersScreen() {
  const [search, staff] = await Promise.all([nameSearch(), standingsTable('/staff', null)]);
  return h(
    'div',
    { class: 'split' },
    card(h('h1', {}, t('console.tab.players')), search),
    card(h('h2', {}, t('console.staff')), staff),
  );
}

/** Goes on to the record, for a link that knows only a name. @param {string[]} segments @param {AbortSignal} signal */
export async function namedScreen([name = ''], signal) {
  /** @type {Standings} */
  const { players } = await read('/players', { prefix: name });
  const found = players.find(({ player }) => player.name === name);
  if (!found) throw new Refusal({ code: 'not_found', reason: 'no_such_player' });
  if (!signal.aborted) redirect(recordRoute(found.player));
  return null;
}

/** @param {string} path @param {string | null} prefix */
function standingsTable(path, prefix) {
  return pagedTable({
    name: `${path} ${prefix}`,
    columns: [t('column.player'), t('console.column.standing')],
    empty: t('console.players.none'),
    load: (cursor) => /** @type {Promise<Standings>} */ (read(path, { prefix, cursor, limit: '20' })),
    rows: ({ players }) => players.map((standing) => [recordLink(standing.player), standingTags(standing)]),
  });
}

/** Back returns to what was found. */
async function nameSearch() {
  const entry = bookmark;
  const input = h('input', {
    type: 'search',
    name: 'prefix',
    value: entry.view,
    required: true,
    maxlength: 40,
    autocomplete: 'off',
    autocapitalize: 'none',
    spellcheck: 'false',
  });
  const found = h('div', {}, entry.view && (await standingsTable('/players', entry.view)));
  async function search() {
    const prefix = input.value.trim();
    if (!prefix) return;
    const view = await standingsTable('/players', prefix);
    entry.view = prefix;
    steadily(() => fill(found, view));
    announce(t(view.matches('.empty') ? 'console.players.none' : 'players.found'));
  }
  const element = form(
    t('console.players.find'),
    search,
    field(t('console.players.name'), input, t('console.players.hint')),
  );
  element.role = 'search';
  return h('div', { class: 'stack' }, element, found);
}
