/** @import { Point, Weapon } from '../types.js' */
import { allPoints, distance, pointOf, squareOf } from './squares.js';

/** @typedef {Weapon | 'radar'} Tool what a player may aim */

/** @type {Record<Tool, { name: string, fuel: number, hint: string, covers: (aim: Point, square: Point) => boolean }>} */
export const TOOLS = {
  cannon: { name: 'Cannon', fuel: 0, hint: 'Strikes one square.', covers: (a, b) => distance(a, b) === 0 },
  radar: {
    name: 'Radar',
    fuel: 2,
    hint: 'Counts the unhit ship squares in a 3×3 area, and uses no shot.',
    covers: (a, b) => distance(a, b) <= 1,
  },
  bomber: {
    name: 'Bomber',
    fuel: 3,
    hint: 'Strikes a square and its four neighbours.',
    covers: (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) <= 1,
  },
  torpedo: {
    name: 'Torpedo',
    fuel: 4,
    hint: 'Runs along a row from the left until it hits a ship.',
    covers: (a, b) => a.y === b.y,
  },
  airstrike: { name: 'Airstrike', fuel: 6, hint: 'Strikes a 3×3 area.', covers: (a, b) => distance(a, b) <= 1 },
  atomic: {
    name: 'Atomic',
    fuel: 10,
    hint: 'Strikes a 5×5 area, once a battle.',
    covers: (a, b) => distance(a, b) <= 2,
  },
};

export const TOOL_KEYS = /** @type {Tool[]} */ (Object.keys(TOOLS));

/** The squares that a tool may reach. @param {Tool} tool @param {string} at @param {number} grid */
export function areaOf(tool, at, grid) {
  const aim = pointOf(at);
  return allPoints(grid)
    .filter((point) => TOOLS[tool].covers(aim, point))
    .map((point) => squareOf(point));
}
