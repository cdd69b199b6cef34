// Players and battles by day. Each has a chart of its own, so no colour tells them apart, and a table has the numbers.
/** @import { Day } from './types.js' */
import { currentLocale, number, t } from '../i18n/messages.js';
import { h, path, svg } from '../ui/dom.js';
import { pagedTable } from '../ui/lists.js';

const BAR_WIDTH = 0.7;

/** @param {Day} day */
const dayName = ({ date }) =>
  new Date(date).toLocaleDateString(currentLocale(), { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** @param {Day[]} days at least one @param {'players' | 'battles'} figure */
function bars(days, figure) {
  const counts = days.map((day) => day[figure]);
  const peak = Math.max(...counts);
  const top = Math.max(1, peak);
  const shapes = counts.map(
    (count, index) => `M${index + (1 - BAR_WIDTH) / 2} ${top}v${-count}h${BAR_WIDTH}v${count}z`,
  );
  const title = t(`console.chart.${figure}`);
  const label = t('console.chart.label', { title, today: counts[counts.length - 1], peak });
  return h(
    'div',
    { class: 'stack' },
    h('h3', {}, title),
    h(
      'div',
      { class: 'graph', role: 'img', 'aria-label': label },
      h('div', { class: 'ratings' }, h('span', {}, number(top)), h('span', {}, number(0))),
      svg(
        'svg',
        { viewBox: `0 0 ${days.length} ${top}`, preserveAspectRatio: 'none' },
        path('rule', `M0 0H${days.length}M0 ${top}H${days.length}`),
        path('bars', shapes.join('')),
      ),
      h('div', { class: 'dates' }, h('span', {}, dayName(days[0])), h('span', {}, dayName(days[days.length - 1]))),
    ),
  );
}

/** @param {Day[]} days oldest first */
export async function dayChart(days) {
  const table = await pagedTable({
    columns: [t('console.column.day'), t('console.chart.players'), t('console.chart.battles')],
    empty: '',
    load: async () => ({ next: null }),
    rows: () => days.toReversed().map((day) => [dayName(day), number(day.players), number(day.battles)]),
  });
  return [
    h('div', { class: 'columns' }, bars(days, 'players'), bars(days, 'battles')),
    h('details', {}, h('summary', {}, t('console.chart.table')), table),
  ];
}
