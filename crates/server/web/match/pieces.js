// The things that a player moves about their own waters: ships, the mine and the battery.
/** @import { Fault } from '../client/layout.js' */
/** @import { Layout, Point } from '../types.js' */
import { mineArt } from '../art/marks.js';
import { CELL, shipArt } from '../art/ships.js';
import { clamp, pointOf, squareOf } from '../client/squares.js';
import { shipName } from '../game/words.js';
import { capitalise, t } from '../i18n/messages.js';
import { ARROWS } from '../ui/board.js';
import { fill, h, picture } from '../ui/dom.js';
import { squareName } from '../ui/preferences.js';

/**
 * A handle on one part of a layout, which it changes in place.
 * @typedef {object} Piece
 * @property {Fault['culprits'][number]} id
 * @property {() => Point & { width: number, height: number }} box in squares
 * @property {(corner: Point) => void} moveTo
 * @property {() => void} [turn]
 * @property {() => string} label
 * @property {() => Element} art
 */

const DRAG_THRESHOLD_PX = 6;

/** @param {Layout} layout @param {number} grid @returns {Piece[]} */
export function piecesOf(layout, grid) {
  /** @type {Piece[]} */
  const pieces = layout.ships.map((ship, id) => {
    const size = () => (ship.dir === 'down' ? { width: 1, height: ship.len } : { width: ship.len, height: 1 });
    return {
      id,
      box: () => ({ ...pointOf(ship.at), ...size() }),
      moveTo: (corner) => (ship.at = squareOf(corner)),
      turn: () => (ship.dir = ship.dir === 'down' ? 'across' : 'down'),
      label: () => capitalise(t(`piece.${ship.dir}`, { ship: shipName(ship.len), square: squareName(ship.at) })),
      art: () => picture('', `0 0 ${size().width * CELL} ${size().height * CELL}`, shipArt(ship.len, ship.dir)),
    };
  });
  if (layout.mine) {
    pieces.push({
      id: 'mine',
      box: () => ({ ...pointOf(String(layout.mine)), width: 1, height: 1 }),
      moveTo: (corner) => (layout.mine = squareOf(corner)),
      label: () => t('piece.mine', { square: squareName(String(layout.mine)) }),
      art: () => picture('', '-20 -20 40 40', mineArt()),
    });
  }
  if (layout.aa) {
    pieces.push({
      id: 'aa',
      box: () => ({ x: 0, y: Number(layout.aa) - 1, width: grid, height: 2 }),
      moveTo: ({ y }) => (layout.aa = y + 1),
      label: () => t('piece.battery', { upper: Number(layout.aa), lower: Number(layout.aa) + 1 }),
      art: () => h('span', {}, t('piece.battery_tab')),
    });
  }
  return pieces;
}

/** A button that is dragged, tapped or steered by keys. */
export class PieceControl {
  /** Where the pointer went down, and the piece's corner then. @type {{ pointer: Point, corner: Point, moved: boolean } | null} */
  #grip = null;
  #facing = '';

  /** @param {Piece} piece @param {number} grid @param {(spoken: string | null) => void} changed */
  constructor(piece, grid, changed) {
    this.piece = piece;
    this.grid = grid;
    this.changed = changed;
    this.element = h('button', {
      type: 'button',
      class: piece.id === 'aa' ? 'piece battery' : 'piece',
      onpointerdown: (/** @type {PointerEvent} */ event) => this.#grab(event),
      onpointermove: (/** @type {PointerEvent} */ event) => this.#drag(event),
      onpointerup: () => this.#release(true),
      onpointercancel: () => this.#release(false),
      // A click without a pointer is Enter, Space or a screen reader's.
      onclick: (/** @type {MouseEvent} */ event) => event.detail === 0 && this.turn(),
      oncontextmenu: (/** @type {MouseEvent} */ event) => {
        event.preventDefault();
        // A finger's long press raises this too, and is the start of a drag.
        if (!this.#grip) this.turn();
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event),
    });
  }

  /** @param {boolean} faulty */
  render(faulty) {
    const { x, y, width, height } = this.piece.box();
    for (const [name, value] of Object.entries({ x, y, width, height }))
      this.element.style.setProperty(`--${name}`, String(value));
    this.element.setAttribute('aria-label', this.piece.label());
    this.element.classList.toggle('faulty', faulty);
    if (this.#facing !== `${width}x${height}`) fill(this.element, this.piece.art());
    this.#facing = `${width}x${height}`;
  }

  turn() {
    this.piece.turn?.();
    if (this.#grip) this.#grip.moved = true;
    this.#place(this.piece.box());
    this.changed(this.piece.label());
  }

  /** @param {Point} corner */
  #place({ x, y }) {
    const { width, height } = this.piece.box();
    this.piece.moveTo({ x: clamp(x, 0, this.grid - width), y: clamp(y, 0, this.grid - height) });
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    if (event.button !== 0) return;
    this.#grip = { pointer: { x: event.clientX, y: event.clientY }, corner: this.piece.box(), moved: false };
    this.element.setPointerCapture(event.pointerId);
    this.element.focus({ preventScroll: true });
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const grip = this.#grip;
    if (!grip) return;
    const [dx, dy] = [event.clientX - grip.pointer.x, event.clientY - grip.pointer.y];
    grip.moved ||= Math.hypot(dx, dy) > DRAG_THRESHOLD_PX;
    if (!grip.moved) return;
    const square = this.element.offsetHeight / this.piece.box().height;
    this.#place({ x: grip.corner.x + Math.round(dx / square), y: grip.corner.y + Math.round(dy / square) });
    this.changed(null);
  }

  /** @param {boolean} lifted false if the browser took the pointer away */
  #release(lifted) {
    const tapped = lifted && this.#grip?.moved === false;
    this.#grip = null;
    if (tapped) this.turn();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const step = ARROWS[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const { x, y } = this.piece.box();
    this.#place({ x: x + step.x, y: y + step.y });
    this.changed(this.piece.label());
  }
}
