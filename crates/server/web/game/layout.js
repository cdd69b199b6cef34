/** @import { Layout, Point, Rules, Ship } from '../types.js' */
import { distance, onGrid, pointOf, range, squareOf } from './squares.js';

/**
 * @typedef {object} Fault
 * @property {'wrong_fleet' | 'off_grid' | 'ships_overlap' | 'ships_touch' | 'bad_defense'} code
 * @property {string} message
 * @property {(number | 'mine' | 'aa')[]} culprits indexes into `ships`, or a defense
 */

const SHIP_NAMES = ['boat', 'destroyer', 'cruiser', 'battleship', 'carrier', 'dreadnought'];

/** @param {number} len */
export function shipName(len) {
  return SHIP_NAMES[len - 1] ?? 'ship';
}

/** @param {Ship} ship @returns {Point[]} */
export function shipPoints({ at, len, dir }) {
  const { x, y } = pointOf(at);
  return range(len).map((i) => (dir === 'down' ? { x, y: y + i } : { x: x + i, y }));
}

/** The ship on each occupied square of a legal layout. @param {Ship[]} ships */
export function shipsBySquare(ships) {
  return new Map(ships.flatMap((ship) => shipPoints(ship).map((point) => [squareOf(point), ship])));
}

/** Longest first, then in reading order, boats across. @param {Layout} layout @returns {Layout} */
export function canonical(layout) {
  const order = (/** @type {Ship} */ ship) => pointOf(ship.at).y * 100 + pointOf(ship.at).x;
  const ships = layout.ships
    .map((ship) => ({ ...ship, dir: ship.len === 1 ? 'across' : ship.dir }))
    .sort((a, b) => b.len - a.len || order(a) - order(b));
  return { ...layout, ships };
}

/** The fault that the server would report first. @param {Layout} layout @param {Rules} rules @returns {Fault | null} */
export function findFault(layout, rules) {
  const { ships } = layout;
  if (String(ships.map((ship) => ship.len).sort()) !== String([...rules.fleet].sort())) {
    return { code: 'wrong_fleet', message: 'These are not the ships that the rules ask for.', culprits: [] };
  }
  const outside = ships.findIndex((ship) => !shipPoints(ship).every((point) => onGrid(point, rules.grid)));
  if (outside >= 0) {
    return { code: 'off_grid', message: `The ${shipName(ships[outside].len)} is off the grid.`, culprits: [outside] };
  }
  const overlap = closePair(ships, 0);
  if (overlap) {
    return { code: 'ships_overlap', message: `${pairName(ships, overlap)} overlap.`, culprits: overlap };
  }
  const touch = rules.touching ? null : closePair(ships, 1);
  if (touch) {
    const message = `${pairName(ships, touch)} touch. Keep water between ships, corners too.`;
    return { code: 'ships_touch', message, culprits: touch };
  }
  return defenseFault(layout, rules);
}

/** @param {Ship[]} ships @param {number} gap @returns {number[] | null} */
function closePair(ships, gap) {
  const hulls = ships.map(shipPoints);
  for (const [i, hull] of hulls.entries()) {
    const j = hulls.findIndex((other, k) => k > i && hull.some((a) => other.some((b) => distance(a, b) <= gap)));
    if (j >= 0) return [i, j];
  }
  return null;
}

/** @param {Ship[]} ships @param {number[]} pair */
function pairName(ships, pair) {
  const [a, b] = pair.map((index) => shipName(ships[index].len));
  return a === b ? `Two ${a}s` : `The ${a} and the ${b}`;
}

/** @param {Layout} layout @param {Rules} rules @returns {Fault | null} */
function defenseFault({ ships, mine, aa }, { advanced, grid }) {
  if (mine != null && (!advanced || !onGrid(pointOf(mine), grid) || shipsBySquare(ships).has(mine))) {
    return { code: 'bad_defense', message: 'The mine needs open water.', culprits: ['mine'] };
  }
  if (aa != null && (!advanced || aa < 1 || aa >= grid)) {
    return { code: 'bad_defense', message: 'The battery must cover two rows of the grid.', culprits: ['aa'] };
  }
  return null;
}
