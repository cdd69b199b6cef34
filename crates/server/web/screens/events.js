/** @import { EventList, EventStandings } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { duration } from '../game/words.js';
import { get } from '../net/api.js';
import { serverNow } from '../net/socket.js';
import { actions, link, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { pagedTable, playerLink, rankBadge, twistCard } from '../ui/lists.js';
import { begin } from '../ui/play.js';

/** @type {Screen} */
export async function eventsScreen([chosen]) {
  /** @param {string | null} cursor @returns {Promise<EventList>} */
  const loadWeeks = (cursor) => get('/events', { cursor });
  const weeks = await loadWeeks(null);
  /** @param {string | null} cursor @returns {Promise<EventStandings>} */
  const loadStandings = (cursor) => get(`/events/${encodeURIComponent(chosen ?? weeks.events[0].week)}`, { cursor });
  const first = await loadStandings(null);
  const { week, twist, ends, current } = first.event;

  const standings = await pagedTable({
    columns: ['Rank', 'Player', 'Points', 'Battles'],
    empty: 'No battle has counted yet.',
    first,
    load: loadStandings,
    rows: (page) =>
      page.standings.map(({ rank, player, points, games }) => [rankBadge(rank), playerLink(player), points, games]),
  });
  const others = await pagedTable({
    columns: ['Week', 'Twist'],
    empty: 'This is the first week.',
    first: weeks,
    load: loadWeeks,
    rows: ({ events }) =>
      events
        .filter((event) => event.week !== week)
        .map((event) => [link(event.week, `/events/${event.week}`), event.twist.name]),
  });
  const search = () => begin({ type: 'queue_join', ruleset: 'weekly', rated: false });
  return h(
    'div',
    { class: 'columns' },
    twistCard(
      `Weekly event · ${week}`,
      twist,
      current && actions(primary('Find an opponent', search)),
      h(
        'p',
        { class: 'muted' },
        'A win is a point. Only your first battle of the week with each opponent counts, and only if they have an account.',
      ),
      h('p', { class: 'muted' }, current ? `It ends in ${duration(ends - serverNow())}.` : 'This event is over.'),
    ),
    h('section', { class: 'card stack' }, h('h2', {}, 'Standings'), standings, h('h2', {}, 'Other weeks'), others),
  );
}
