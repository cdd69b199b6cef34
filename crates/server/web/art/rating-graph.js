import { shortDate, t } from '../i18n/messages.js';
import { h, path, svg } from '../ui/dom.js';

const [WIDTH, HEIGHT] = [100, 100];
const STEP = 50;

/** A line through the rating after each battle, oldest first. @param {{ time: number, rating: number }[]} points at least one */
export function ratingGraph(points) {
  const ratings = points.map(({ rating }) => Math.round(rating));
  const low = Math.floor((Math.min(...ratings) - 1) / STEP) * STEP;
  const high = Math.ceil((Math.max(...ratings) + 1) / STEP) * STEP;
  const heights = (ratings.length > 1 ? ratings : [...ratings, ...ratings]).map(
    (rating) => (HEIGHT * (high - rating)) / (high - low),
  );
  const line = `M${heights.map((y, index) => `${(WIDTH * index) / (heights.length - 1)} ${y}`).join('L')}`;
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
  return h(
    'div',
    { class: 'graph', role: 'img', 'aria-label': label },
    axis('ratings', [high, (high + low) / 2, low]),
    svg(
      'svg',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none' },
      path('rule', `M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`),
      path('area', `${line}V${HEIGHT}H0Z`),
      path('line', line),
    ),
    axis(
      'dates',
      [points[0], points[points.length - 1]].map(({ time }) => shortDate(time)),
    ),
  );
}
