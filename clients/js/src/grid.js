/** @import { Layout, Rules, Ship } from '../../../schemas/protocol.js' */
/** @import { Side } from './core.js' */
import { allPoints, areaOf, onGrid, pointOf, range, shipsBySquare, squareOf } from './core.js';

/**
 * What the viewer knows of a square. `open`, `ship` and `mine` have not been struck, and the last two show only where
 * the layout is known. `marked` is water around a sunk ship, and `blast` is a mine that was set off.
 * @typedef {'open' | 'ship' | 'mine' | 'miss' | 'marked' | 'hit' | 'sunk' | 'blast'} Cell
 */

/** @type {Record<Cell, string>} */
const SIGNS = { open: '.', ship: 'S', mine: 'M', miss: 'o', marked: '-', hit: 'x', sunk: '#', blast: '*' };
const CLOSED = /** @type {const} */ ({ miss: 'miss', water: 'marked', hit: 'hit', sunk: 'sunk', mine: 'blast' });

/** The waters that hold one side's fleet, as the viewer knows them. Squares are written `B7`. */
export class Grid {
  #side;
  #fleet;

  /** @param {Side} side @param {Rules} rules */
  constructor(side, { grid, fleet }) {
    this.#side = side;
    this.#fleet = fleet;
    /** The length of a side. @readonly */
    this.size = grid;
  }

  /** Every square, in reading order. */
  get squares() {
    return allPoints(this.size).map((point) => squareOf(point));
  }

  /** The squares that are neither struck nor marked, in reading order. */
  get open() {
    return this.squares.filter((at) => !this.#side.marks.has(at));
  }

  /** The struck squares of ships that are not known to have sunk, in reading order. */
  get hits() {
    return this.squares.filter((at) => this.#side.marks.has(at) && this.cell(at) === 'hit');
  }

  /** The lengths of the ships afloat, longest first. */
  get afloat() {
    const afloat = this.#fleet.toSorted((a, b) => b - a);
    for (const len of this.#side.lost) if (afloat.includes(len)) afloat.splice(afloat.indexOf(len), 1);
    return afloat;
  }

  /** The sunk ships that were shown in place. @returns {Ship[]} */
  get wrecks() {
    return [...this.#side.wrecks];
  }

  /** The radar sweeps of these waters, oldest first. */
  get scans() {
    return [...this.#side.scans];
  }

  /** The viewer's own once it is sealed, and any other at the end. @returns {Layout | null} */
  get layout() {
    return this.#side.layout;
  }

  /** @param {string} at @returns {Cell} */
  cell(at) {
    this.#check(at);
    const { marks, layout } = this.#side;
    const mark = marks.get(at);
    const ship = shipsBySquare(layout?.ships ?? []).get(at);
    if (!mark) return ship ? 'ship' : layout?.mine === at ? 'mine' : 'open';
    const hasSunk = ship && [...shipsBySquare([ship]).keys()].every((square) => marks.has(square));
    return mark === 'hit' && hasSunk ? 'sunk' : CLOSED[mark];
  }

  /** The squares above, beside and below that one, in reading order. @param {string} at */
  neighbours(at) {
    this.#check(at);
    return areaOf('bomber', at, this.size).filter((square) => square !== at);
  }

  /** A line a row, and a sign a square: `.` open, `S` ship, `M` mine, `o` miss, `-` marked, `x` hit, `#` sunk, `*` blast. */
  toString() {
    const line = range(this.size);
    return line.map((y) => line.map((x) => SIGNS[this.cell(squareOf({ x, y }))]).join('')).join('\n');
  }

  /** @param {string} at */
  #check(at) {
    if (/^[A-L][1-9]\d?$/.test(at) && onGrid(pointOf(at), this.size)) return;
    const last = squareOf({ x: this.size - 1, y: this.size - 1 });
    throw new TypeError(`${JSON.stringify(at)} is not a square from A1 to ${last}`);
  }
}
