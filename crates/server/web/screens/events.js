/** @import { EventList, EventStandings } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { twistWords } from '../game/words.js';
import { contestDays, inTime, t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { serverNow } from '../net/socket.js';
import { actions, link, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { pagedTable, playerLink, rankBadge, twistCard } from '../ui/lists.js';
import { beginSearch } from '../ui/play.js';

/** @type {Screen} */
export async function eventsScreen([chosen]) {
  /** @param {string | null} cursor @returns {Promise<EventList>} */
  const loadWeeks = (cursor) => get('/events', { cursor });
  const weeks = await loadWeeks(null);
  /** @param {string | null} cursor @returns {Promise<EventStandings>} */
  const loadStandings = (cursor) => get(`/events/${encodeURIComponent(chosen ?? weeks.events[0].week)}`, { cursor });
  const first = await loadStandings(null);
  const { week, twist, starts, ends, current } = first.event;
  const cap = first.points_per_address;

  const standings = await pagedTable({
    name: 'standings',
    columns: [t('column.rank'), t('column.player'), t('column.points'), t('column.battles')],
    empty: t('weekly.no_standings'),
    first,
    load: loadStandings,
    rows: (page) =>
      page.standings.map(({ rank, player, points, games }) => [rankBadge(rank), playerLink(player), points, games]),
  });
  const others = await pagedTable({
    name: 'weeks',
    columns: [t('column.week'), t('column.twist')],
    empty: t('weekly.no_others'),
    first: weeks,
    load: loadWeeks,
    rows: ({ events }) =>
      events
        .filter((event) => event.week !== week)
        .map((event) => [
          link(contestDays(event.starts, event.ends), `/events/${event.week}`),
          twistWords(event.twist).name,
        ]),
  });
  const search = () => beginSearch({ rulesets: ['weekly'], rated: false });
  return h(
    'div',
    { class: 'columns' },
    twistCard(
      t('weekly.occasion', { days: contestDays(starts, ends) }),
      twist,
      current && actions(primary(t('search.start'), search)),
      h('p', { class: 'muted' }, t('weekly.terms'), cap ? [' ', t('weekly.address_cap', { count: cap })] : null),
      h('p', { class: 'muted' }, current ? t('weekly.ends', { when: inTime(ends - serverNow()) }) : t('weekly.over')),
    ),
    h(
      'section',
      { class: 'card stack' },
      h('h2', {}, t('weekly.standings')),
      standings,
      h('h2', {}, t('weekly.others')),
      others,
    ),
  );
}
