/** @import { RatingPoint } from '../types.js' */
import { shortDate, t } from '../i18n/messages.js';
import { h, path, svg } from '../ui/dom.js';

const [WIDTH, HEIGHT] = [100, 100];
const STEP = 50;

/** A line through the rating after each battle or refund, oldest first. @param {RatingPoint[]} points at least one */
export function ratingGraph(points) {
  const ratings = points.map(({ rating }) => Math.round(rating));
  const low = Math.floor((Math.min(...ratings) - 1) / STEP) * STEP;
  const high = Math.ceil((Math.max(...ratings) + 1) / STEP) * STEP;
  const heights = (ratings.length > 1 ? ratings : [...ratings, ...ratings]).map(
    (rating) => (HEIGHT * (high - rating)) / (high - low),
  );
  const spots = heights.map((y, index) => `${(WIDTH * index) / (heights.length - 1)} ${y}`);
  const refunds = points.flatMap(({ refund }, index) => (refund ? [index] : []));
  const line = spots.map((spot, index) => `${index && !refunds.includes(index) ? 'L' : 'M'}${spot}`).join('');
  const label = t('profile.graph', {
    first: ratings[0],
    last: ratings[ratings.length - 1],
    peak: Math.max(...ratings),
  });
  /** @param {string} className @param {(string | number)[]} ticks */
  const axis = (className, ticks) =>
    h(
      'div',
      { class: className },
      ticks.map((tick) => h('span', {}, tick)),
    );
  const graph = h(
    'div',
    { class: 'graph', role: 'img', 'aria-label': label },
    axis('ratings', [high, (high + low) / 2, low]),
    svg(
      'svg',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none' },
      path('rule', `M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`),
      path('area', `M${spots.join('L')}V${HEIGHT}H0Z`),
      path('line', line),
      refunds.flatMap((index) => [
        path('line refund', `M${spots[Math.max(0, index - 1)]}L${spots[index]}`),
        // A circle would be stretched with the graph, but a round end is not.
        path('dot', `M${spots[index]}h0`),
      ]),
    ),
    axis(
      'dates',
      [points[0], points[points.length - 1]].map(({ time }) => shortDate(time)),
    ),
  );
  return [graph, refunds.length > 0 && h('p', { class: 'muted refund-key' }, t('profile.refund'))];
}
