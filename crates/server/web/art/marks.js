// What is drawn on a square, centred on the origin. Each mark has a shape of its own, not only a colour.
/** @import { Mark } from '../client/battle.js' */
/** @import { Tool } from '../client/weapons.js' */
import { range } from '../client/squares.js';
import { path, picture, svg } from '../ui/dom.js';
import { ICONS } from './icons.js';

/** @param {string} className @param {number} r */
const circle = (className, r) => svg('circle', { class: className, r });

/** A jagged star. @param {string} className @param {number} radius */
function burst(className, radius) {
  const reach = [1, 0.52, 0.8, 0.5, 0.95, 0.55];
  const points = range(18).map((i) => {
    const [r, angle] = [radius * reach[i % reach.length], (i * Math.PI) / 9];
    return `${(r * Math.sin(angle)).toFixed(1)},${(-r * Math.cos(angle)).toFixed(1)}`;
  });
  return svg('polygon', { class: className, points: points.join(' ') });
}

export function mineArt() {
  const horns = path('horns', 'M-13 0h26M0-13v26M-9-9 9 9M9-9-9 9');
  return svg('g', { class: 'mine' }, horns, circle('casing', 9), circle('fuse', 3));
}

const CROSS = 'M-6-6 6 6M6-6-6 6';

/** @type {Record<Mark, () => SVGElement[]>} */
const MARKS = {
  miss: () => [circle('ripple', 11), circle('foam', 4.5)],
  water: () => [circle('calm', 2.5)],
  hit: () => [burst('flame', 16), burst('core', 8)],
  sunk: () => [path('cross-edge', CROSS), path('cross', CROSS)],
  mine: () => [burst('flame', 19), mineArt()],
};

/** @param {Mark} mark */
export function markArt(mark) {
  const shock = mark !== 'water' && circle('shock', 18);
  return svg('g', { class: `mark ${mark}` }, shock, svg('g', { class: 'body' }, MARKS[mark]()));
}

/** A mark on a square of sea, for a legend. @param {Mark} mark */
export function markIcon(mark) {
  return picture('mark-icon', '-20 -20 40 40', markArt(mark));
}

export function latestArt() {
  return path('latest', 'M-18-10v-8h8M10-18h8v8M18 10v8h-8M-10 18h-8v-8');
}

/** @param {Tool} tool */
export function targetArt(tool) {
  return svg(
    'g',
    { class: 'target' },
    circle('', 16),
    svg('path', { d: ICONS[tool], transform: 'translate(-12 -12)' }),
  );
}

/** A radar sweep's 3×3 area, with its count on the corner of the middle square. @param {number} count */
export function sweepArt(count) {
  const badge = svg('g', { transform: 'translate(11 -11)' }, circle('', 9), svg('text', { y: 4.5 }, count));
  return svg('g', { class: 'sweep' }, svg('rect', { x: -58, y: -58, width: 116, height: 116, rx: 8 }), badge);
}
