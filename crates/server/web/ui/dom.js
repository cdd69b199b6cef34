// Builds elements. Strings become text nodes and never markup, so users' text stays text.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Props */

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  const leaves = children.flat().filter((child) => child != null && child !== false && child !== '');
  element.replaceChildren(...leaves.map((child) => (child instanceof Node ? child : String(child))));
}

/** @template {Element} E @param {E} element @param {Props} props @param {Child[]} children */
function dress(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Props} [props] @param {...Child} children */
export function h(tag, props = {}, ...children) {
  return dress(document.createElement(tag), props, children);
}

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Props} [props] @param {...Child} children */
export function svg(tag, props = {}, ...children) {
  return dress(document.createElementNS('http://www.w3.org/2000/svg', tag), props, children);
}

/** @param {string} className @param {string} d */
export function path(className, d) {
  return svg('path', { class: className, d });
}

/** A drawing that screen readers skip. @param {string} className @param {string} viewBox @param {...Child} children */
export function picture(className, viewBox, ...children) {
  return svg('svg', { class: className, viewBox, 'aria-hidden': 'true' }, ...children);
}

/** Leaves unchanged text alone, so that a live region doesn't repeat it. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Moves the focus to a view's main control, or else its heading. @param {Element} view */
export function focusOn(view) {
  const target = view.querySelector('[data-focus]') ?? view.querySelector('h1');
  if (!(target instanceof HTMLElement)) return;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** Runs now, and then at an interval until aborted. @param {number} ms @param {AbortSignal} signal @param {() => void} tick */
export function every(ms, signal, tick) {
  if (signal.aborted) return;
  const timer = setInterval(tick, ms);
  signal.addEventListener('abort', () => clearInterval(timer));
  tick();
}
