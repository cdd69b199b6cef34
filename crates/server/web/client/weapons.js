/** @import { Point, Weapon } from './types.js' */
import { allPoints, distance, pointOf, squareOf } from './squares.js';

/** @typedef {Weapon | 'radar'} Tool what a player may aim */

/** @type {Record<Tool, { fuel: number, covers: (aim: Point, square: Point) => boolean }>} */
export const TOOLS = {
  cannon: { fuel: 0, covers: (a, b) => distance(a, b) === 0 },
  radar: { fuel: 2, covers: (a, b) => distance(a, b) <= 1 },
  bomber: { fuel: 3, covers: (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) <= 1 },
  torpedo: { fuel: 4, covers: (a, b) => a.y === b.y },
  airstrike: { fuel: 6, covers: (a, b) => distance(a, b) <= 1 },
  atomic: { fuel: 10, covers: (a, b) => distance(a, b) <= 2 },
};

export const TOOL_KEYS = /** @type {Tool[]} */ (Object.keys(TOOLS));

/** The squares that a tool may reach. @param {Tool} tool @param {string} at @param {number} grid */
export function areaOf(tool, at, grid) {
  const aim = pointOf(at);
  return allPoints(grid)
    .filter((point) => TOOLS[tool].covers(aim, point))
    .map((point) => squareOf(point));
}
