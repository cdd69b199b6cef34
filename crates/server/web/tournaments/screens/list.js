// The listed tournaments, and the player's own.
/** @import { Tournament, TournamentList } from '../../types.js' */
/** @import { Screen } from '../../ui/router.js' */
import { t } from '../../i18n/messages.js';
import { tournamentRow } from '../../lobby/tournament-row.js';
import { get } from '../../net/api.js';
import { poll } from '../../net/poll.js';
import { currentPlayer } from '../../net/session.js';
import { codeForm } from '../../ui/code-form.js';
import { actions, button, link } from '../../ui/controls.js';
import { every, h } from '../../ui/dom.js';
import { SteadyList, steadily } from '../../ui/steady-list.js';
import { hasEnded } from '../parts.js';

const READ_EVERY_MS = 15_000;
const MOST_PAGES = 10;

/** @param {number} pages @param {string | null} [cursor] @returns {Promise<TournamentList>} */
async function readPages(pages, cursor = null) {
  /** @type {TournamentList} */
  const first = await get('/tournaments', { cursor });
  if (pages === 1 || !first.next) return first;
  const rest = await readPages(pages - 1, first.next);
  return { ...rest, tournaments: [...first.tournaments, ...rest.tournaments] };
}

/** @param {string} title */
function group(title) {
  const list = new SteadyList();
  const element = h('section', { class: 'stack' }, h('h2', {}, title), list.element);
  /** @param {Tournament[]} tournaments */
  function show(tournaments) {
    list.show(tournaments.map(tournamentRow));
    element.hidden = list.isEmpty;
  }
  return { element, show };
}

/** @type {Screen} */
export async function listScreen(_, signal) {
  await currentPlayer();
  let pages = 1;
  let known = await readPages(pages);
  const [coming, past] = [group(t('tournaments.coming')), group(t('tournaments.past'))];
  const none = h('p', { class: 'empty' }, t('tournaments.none'));
  const more = button(t('action.more'), () => update(pages + 1));

  function draw() {
    coming.show(known.tournaments.filter((tournament) => !hasEnded(tournament)));
    past.show(known.tournaments.filter(hasEnded));
    none.hidden = !coming.element.hidden;
    more.hidden = !known.next || pages === MOST_PAGES;
  }
  /** @param {number} wanted pages */
  async function update(wanted) {
    const list = await readPages(wanted);
    if (wanted < pages || signal.aborted) return;
    [pages, known] = [wanted, list];
    steadily(draw);
  }
  every(1000, signal, () => document.hidden || steadily(draw));
  draw();
  setTimeout(() => poll(READ_EVERY_MS, signal, () => update(pages)), READ_EVERY_MS);
  return h(
    'section',
    { class: 'tournament card medium stack' },
    h('h1', {}, t('tournaments.title')),
    h('p', {}, t('tournaments.private')),
    h(
      'div',
      { class: 'ways-in' },
      actions(link(t('tournaments.hold'), '/tournaments/new', 'button primary')),
      codeForm(),
    ),
    none,
    coming.element,
    past.element,
    more,
  );
}
