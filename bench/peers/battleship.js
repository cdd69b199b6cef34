// The classic game for both peers, on plain data. A square is a number from 0 to 99, in reading order.

const GRID = 10;
const FLEET = [5, 4, 3, 3, 2];

/** @typedef {{at: number, len: number, across: boolean}} Ship */
/** @typedef {{ships: number[][], struck: number[], afloat: number}} Waters */
/** @typedef {'miss' | 'hit' | 'sunk'} Result */

/** @param {unknown} at @returns {at is number} */
const isSquare = (at) => typeof at === 'number' && Number.isInteger(at) && at >= 0 && at < GRID * GRID;

/** @param {Ship | null} ship @param {number} len @returns {number[]} none unless it is that long and on the grid */
function squaresOf(ship, len) {
  if (ship?.len !== len || !isSquare(ship.at)) return [];
  const { at, across } = ship;
  const start = across ? at % GRID : Math.floor(at / GRID);
  return start + len > GRID ? [] : Array.from({ length: len }, (_, index) => at + index * (across ? 1 : GRID));
}

/** @param {unknown} layout the ships, longest first @returns {Waters | null} null for an illegal layout */
export function place(layout) {
  if (!Array.isArray(layout) || layout.length !== FLEET.length) return null;
  const ships = FLEET.map((len, index) => squaresOf(layout[index], len));
  const legal = new Set(ships.flat()).size === FLEET.reduce((sum, len) => sum + len);
  return legal ? { ships, struck: [], afloat: ships.length } : null;
}

/** @param {Waters} waters @param {unknown} at @returns {Result | null} null for an illegal shot */
export function strike(waters, at) {
  if (!isSquare(at) || waters.struck.includes(at)) return null;
  waters.struck.push(at);
  const ship = waters.ships.find((squares) => squares.includes(at));
  if (!ship) return 'miss';
  if (!ship.every((square) => waters.struck.includes(square))) return 'hit';
  waters.afloat -= 1;
  return 'sunk';
}
