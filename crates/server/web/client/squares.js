/** @import { Point } from './types.js' */

export const LATIN = 'ABCDEFGHIJKL';
export const RUSSIAN = 'АБВГДЕЖЗИКЛМ';

/** Reads a square in the server's form, `B7`. @param {string} at @returns {Point} */
export function pointOf(at) {
  return { x: at.charCodeAt(0) - 65, y: Number(at.slice(1)) - 1 };
}

/** @param {Point} point @param {string} [letters] */
export function squareOf({ x, y }, letters = LATIN) {
  return `${letters[x]}${y + 1}`;
}

/** @param {Point} point @param {number} grid */
export function onGrid({ x, y }, grid) {
  return x >= 0 && y >= 0 && x < grid && y < grid;
}

/** How many king's moves apart two squares are. @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));
}

/** @param {number} count @returns {number[]} 0, 1, … count − 1 */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** Every square in reading order. @param {number} grid @returns {Point[]} */
export function allPoints(grid) {
  return range(grid * grid).map((index) => ({ x: index % grid, y: Math.floor(index / grid) }));
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}
