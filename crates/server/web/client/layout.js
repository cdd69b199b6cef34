/** @import { Layout, Point, Rules, Ship } from './types.js' */
import { distance, onGrid, pointOf, range, squareOf } from './squares.js';

/**
 * @typedef {object} Fault
 * @property {'wrong_fleet' | 'off_grid' | 'ships_overlap' | 'ships_touch' | 'bad_defense'} code
 * @property {(number | 'mine' | 'aa')[]} culprits indexes into `ships`, or a defense
 */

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
    return { code: 'wrong_fleet', culprits: [] };
  }
  const outside = ships.findIndex((ship) => !shipPoints(ship).every((point) => onGrid(point, rules.grid)));
  if (outside >= 0) {
    return { code: 'off_grid', culprits: [outside] };
  }
  const overlap = closePair(ships, 0);
  if (overlap) {
    return { code: 'ships_overlap', culprits: overlap };
  }
  const touch = rules.touching ? null : closePair(ships, 1);
  if (touch) {
    return { code: 'ships_touch', culprits: touch };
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

/** @param {Layout} layout @param {Rules} rules @returns {Fault | null} */
function defenseFault({ ships, mine, aa }, { advanced, grid }) {
  if (mine != null && (!advanced || !onGrid(pointOf(mine), grid) || shipsBySquare(ships).has(mine))) {
    return { code: 'bad_defense', culprits: ['mine'] };
  }
  if (aa != null && (!advanced || aa < 1 || aa >= grid)) {
    return { code: 'bad_defense', culprits: ['aa'] };
  }
  return null;
}
