// Lists that change while they are being read. What the player points at stays where it is, and so does the focus.
import { enable } from './controls.js';
import { h, setText } from './dom.js';

/**
 * @typedef {object} Row
 * @property {string} key
 * @property {string} title
 * @property {string} detail
 * @property {() => HTMLElement[]} controls built once for each key
 * @property {boolean} [isMarked]
 */

/** A finger leaves `:hover` behind it, so only a mouse's counts. */
const pointedAt = () => (matchMedia('(hover: hover)').matches ? ':hover, :active' : ':active');

let lastId = 0;

export class SteadyList {
  element = h('ul', { class: 'rows' });
  /** @type {Map<string, HTMLElement>} */
  #items = new Map();

  get isEmpty() {
    return this.#items.size === 0;
  }

  /** While the player is in the list its order stands, and a row that has gone keeps its place, disabled. @param {Row[]} rows */
  show(rows) {
    const held = this.element.querySelector(`li:is(${pointedAt()}, :focus-within)`);
    const keys = new Set(rows.map(({ key }) => key));
    for (const [key, item] of this.#items) {
      // Those below the held row can go without moving it, which bounds the list.
      const holdsPlace = held && !(held.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (keys.has(key) || holdsPlace || item.matches(':focus-within')) setGone(item, !keys.has(key));
      else if (this.#items.delete(key)) item.remove();
    }
    for (const [index, row] of rows.entries()) {
      const item = this.#items.get(row.key) ?? this.#add(row);
      setText(/** @type {Element} */ (item.querySelector('b')), row.title);
      setText(/** @type {Element} */ (item.querySelector('small')), row.detail);
      item.classList.toggle('marked', Boolean(row.isMarked));
      const occupant = this.element.children[index];
      if (!held && occupant !== item) occupant.before(item);
    }
  }

  /** @param {Row} row */
  #add({ key, controls }) {
    const words = h('p', { id: `row-${++lastId}` }, h('b'), h('small'));
    const parts = controls();
    for (const part of parts) part.setAttribute('aria-describedby', words.id);
    const item = h('li', {}, words, h('div', { class: 'actions' }, parts));
    this.#items.set(key, item);
    this.element.append(item);
    return item;
  }
}

/** @param {HTMLElement} item @param {boolean} isGone */
function setGone(item, isGone) {
  item.classList.toggle('gone', isGone);
  for (const control of item.querySelectorAll('button')) enable(control, !isGone);
}

/**
 * Makes a change, and scrolls so that the control in use stays put. Any other that has moved takes no tap for a
 * moment. `settle()` would stop the whole screen, and at every refresh.
 * @param {() => void} change
 */
export function steadily(change) {
  const controls = () => [...document.querySelectorAll('main :is(a, button, input)')];
  const topOf = (/** @type {Element} */ control) => control.getBoundingClientRect().top;
  const before = new Map(controls().map((control) => [control, topOf(control)]));
  const inUse = [...before.keys()].find((control) => control.matches(pointedAt()));
  change();
  if (inUse?.isConnected) window.scrollBy(0, topOf(inUse) - (before.get(inUse) ?? 0));
  const moved = controls().filter((control) => Math.abs(topOf(control) - (before.get(control) ?? Infinity)) > 2);
  const ms = parseFloat(getComputedStyle(document.body).getPropertyValue('--settle'));
  for (const control of moved) control.toggleAttribute('data-moved', true);
  setTimeout(() => moved.forEach((control) => control.removeAttribute('data-moved')), ms);
}
