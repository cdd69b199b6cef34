// What the page's line graphs share: their frame, and where a value lies in it.
/** @import { Child } from '../ui/dom.js' */
import { h, path, svg } from '../ui/dom.js';

const [WIDTH, HEIGHT] = [100, 100];

/** Spreads values across the graph. One alone makes a level line. @param {number[]} values @param {number} low @param {number} high */
export function spotsOf(values, low, high) {
  const spread = values.length > 1 ? values : [...values, ...values];
  return spread.map(
    (value, index) => `${(WIDTH * index) / (spread.length - 1)} ${(HEIGHT * (high - value)) / (high - low)}`,
  );
}

/** @param {string[]} spots */
export const areaUnder = (spots) => path('area', `M${spots.join('L')}V${HEIGHT}H0Z`);

/** @param {string} className @param {string[]} spots */
export const lineThrough = (className, spots) => path(className, `M${spots.join('L')}`);

/**
 * @param {string} label what it shows, for those who can't see it
 * @param {number[]} levels evenly spaced, from the top down
 * @param {string[]} ends what its left and its right stand for
 * @param {...Child} shapes
 */
export function lineGraph(label, levels, ends, ...shapes) {
  /** @param {string} className @param {(string | number)[]} ticks */
  const axis = (className, ticks) =>
    h(
      'div',
      { class: className },
      ticks.map((tick) => h('span', {}, tick)),
    );
  const rules = levels.map((_, index) => `M0 ${(HEIGHT * index) / (levels.length - 1)}H${WIDTH}`);
  return h(
    'div',
    { class: 'graph', role: 'img', 'aria-label': label },
    axis('ratings', levels),
    svg(
      'svg',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none' },
      path('rule', rules.join('')),
      ...shapes,
    ),
    axis('dates', ends),
  );
}
