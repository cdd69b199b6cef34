/** @import { RatingPoint } from '../types.js' */
import { shortDate, t } from '../i18n/messages.js';
import { h, path } from '../ui/dom.js';
import { areaUnder, lineGraph, spotsOf } from './graph.js';

const STEP = 50;

/** A line through the rating after each battle or refund, oldest first. @param {RatingPoint[]} points at least one */
export function ratingGraph(points) {
  const ratings = points.map(({ rating }) => Math.round(rating));
  const low = Math.floor((Math.min(...ratings) - 1) / STEP) * STEP;
  const high = Math.ceil((Math.max(...ratings) + 1) / STEP) * STEP;
  const spots = spotsOf(ratings, low, high);
  const refunds = points.flatMap(({ refund }, index) => (refund ? [index] : []));
  const line = spots.map((spot, index) => `${index && !refunds.includes(index) ? 'L' : 'M'}${spot}`).join('');
  const label = t('profile.graph', {
    first: ratings[0],
    last: ratings[ratings.length - 1],
    peak: Math.max(...ratings),
  });
  const graph = lineGraph(
    label,
    [high, (high + low) / 2, low],
    [points[0], points[points.length - 1]].map(({ time }) => shortDate(time)),
    areaUnder(spots),
    path('line', line),
    refunds.flatMap((index) => [
      path('line refund', `M${spots[Math.max(0, index - 1)]}L${spots[index]}`),
      // A circle would be stretched with the graph, but a round end is not.
      path('dot', `M${spots[index]}h0`),
    ]),
  );
  return [graph, refunds.length > 0 && h('p', { class: 'muted refund-key' }, t('profile.refund'))];
}
