// A grid: a drawing, under a layer of named squares that take the pointer and the keyboard.
/** @import { Point } from '../types.js' */
import { CELL } from '../art/ships.js';
import { clamp, pointOf, range, squareOf } from '../client/squares.js';
import { t } from '../i18n/messages.js';
import { h, path, picture, svg } from './dom.js';
import { columnLetters, squareName } from './preferences.js';

/**
 * Something drawn on a square. It stays in the document while its key does, so its animation plays once.
 * @typedef {{ key: string, at: string, layer: 'tints' | 'ships' | 'marks' | 'sights', art: () => SVGElement }} Sprite
 */

/** @type {Record<string, Point | undefined>} */
export const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The sea with its letters and numbers. @param {number} grid */
export function emptyChart(grid) {
  const size = grid * CELL;
  const lines = range(grid - 1).map((i) => `M${(i + 1) * CELL} 0V${size}M0 ${(i + 1) * CELL}H${size}`);
  const drawing = picture('drawing', `0 0 ${size} ${size}`, path('gridlines', lines.join('')));
  const sea = h('div', { class: 'sea' }, drawing);
  /** @param {string} className @param {(index: number) => string | number} label */
  const ruler = (className, label) =>
    h(
      'div',
      { class: className, 'aria-hidden': 'true' },
      range(grid).map((i) => h('span', {}, label(i))),
    );
  const element = h(
    'div',
    { class: 'chart' },
    ruler('letters', (i) => columnLetters()[i]),
    ruler('numbers', (i) => i + 1),
    sea,
  );
  element.style.setProperty('--grid', String(grid));
  return { element, sea, drawing };
}

export class Board {
  /** @type {(at: string) => void} */
  onPick = () => {};
  /** Called with the square under the pointer or the focus. @type {(at: string | null) => void} */
  onPoint = () => {};

  #layers = { tints: svg('g'), ships: svg('g'), marks: svg('g'), sights: svg('g') };
  /** @type {Map<string, SVGElement>} */
  #drawn = new Map();
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #cursor;
  #grid;

  /** @param {number} grid @param {string} label */
  constructor(grid, label) {
    const { element, sea, drawing } = emptyChart(grid);
    const rows = range(grid).map((y) =>
      h(
        'div',
        { role: 'row' },
        range(grid).map((x) => this.#cell(squareOf({ x, y }))),
      ),
    );
    const onkeydown = (/** @type {KeyboardEvent} */ event) => this.#press(event);
    const leave = () => this.onPoint(null);
    drawing.append(...Object.values(this.#layers));
    sea.append(
      h('div', { role: 'grid', 'aria-label': label, onkeydown, onpointerleave: leave, onfocusout: leave }, rows),
    );
    this.element = element;
    this.sea = sea;
    this.#grid = grid;
    this.#cursor = 'A1';
    this.cursorCell.tabIndex = 0;
  }

  /** The one square that Tab stops at. */
  get cursorCell() {
    return /** @type {HTMLElement} */ (this.#cells.get(this.#cursor));
  }

  /** @param {string} at */
  #cell(at) {
    const cell = h('div', {
      role: 'gridcell',
      tabindex: -1,
      'data-at': at,
      onclick: () => this.onPick(at),
      onpointerenter: () => this.onPoint(at),
      onfocus: () => {
        this.cursorCell.tabIndex = -1;
        this.#cursor = at;
        cell.tabIndex = 0;
        this.onPoint(at);
      },
    });
    this.#cells.set(at, cell);
    return cell;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const last = this.#grid - 1;
    const step = { ...ARROWS, Home: { x: -last, y: 0 }, End: { x: last, y: 0 } }[event.key];
    if (step) {
      const { x, y } = pointOf(this.#cursor);
      this.#cells.get(squareOf({ x: clamp(x + step.x, 0, last), y: clamp(y + step.y, 0, last) }))?.focus();
    } else if (event.key === 'Enter' || event.key === ' ') {
      if (!event.repeat) this.onPick(this.#cursor);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {Sprite[]} sprites @param {boolean} animate whether the new ones make an entrance */
  draw(sprites, animate) {
    const wanted = new Set(sprites.map(({ key }) => key));
    for (const [key, element] of this.#drawn) {
      if (wanted.has(key)) continue;
      element.remove();
      this.#drawn.delete(key);
    }
    for (const { key, at, layer, art } of sprites) {
      if (this.#drawn.has(key)) continue;
      const { x, y } = pointOf(at);
      const centre = layer === 'ships' ? 0 : CELL / 2;
      const transform = `translate(${x * CELL + centre} ${y * CELL + centre})`;
      this.#drawn.set(key, this.#layers[layer].appendChild(svg('g', { class: animate && 'fresh', transform }, art())));
    }
  }

  /** Names every square. @param {(at: string) => string} describe */
  label(describe) {
    for (const [at, cell] of this.#cells)
      cell.setAttribute('aria-label', t('square.label', { square: squareName(at), state: describe(at) }));
  }

  /** Tints the squares that a weapon would cover. @param {string[]} area */
  highlight(area) {
    for (const [at, cell] of this.#cells) cell.classList.toggle('covered', area.includes(at));
  }
}
