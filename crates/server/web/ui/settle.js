// No tap aimed at one screen may act on the next. After each change the page ignores taps for a moment, which is
// longer than a double tap and shorter than it takes to find a button. The style sheet gives the time, as `--settle`.

const ACTING_KEYS = ['Enter', ' '];

let timer = 0;
let settling = false;
let pressedTooEarly = false;
/** How long each further tap prolongs the wait. */
let prolongMs = 0;

const main = () => /** @type {HTMLElement} */ (document.querySelector('main'));

/** @param {number} ms */
function waitFor(ms) {
  clearTimeout(timer);
  settling = main().toggleAttribute('data-settling', ms > 0);
  if (settling) timer = window.setTimeout(() => waitFor(0), ms);
}

/** Says that what is under the player's finger has just changed. */
export function settle() {
  // The pass-and-play curtain hides a secret, so it waits longer, and until the tapping has stopped.
  const hidesSecret = Boolean(main().querySelector('[data-secret]')) && !document.querySelector('dialog[open]');
  const ms = parseFloat(getComputedStyle(main()).getPropertyValue(hidesSecret ? '--settle-secret' : '--settle'));
  prolongMs = hidesSecret ? ms : 0;
  // A finger that is down already was aimed at the old screen too.
  pressedTooEarly = ms > 0;
  waitFor(ms);
}

/** @param {Event} event */
function swallow(event) {
  if (!(event.target instanceof Element) || !event.target.closest('main, dialog, .banner')) return;
  event.preventDefault();
  event.stopPropagation();
}

export function ignoreEarlyInput() {
  const capture = { capture: true };
  const pressed = () => {
    pressedTooEarly = settling;
    if (settling && prolongMs) waitFor(prolongMs);
  };
  /** A click with no `detail` is a key's or a screen reader's. @param {MouseEvent} event */
  const clicked = (event) => (event.detail ? pressedTooEarly : settling) && swallow(event);
  /** @param {KeyboardEvent} event */
  const typed = (event) => {
    const acts = ACTING_KEYS.includes(event.key) && !(event.target instanceof HTMLInputElement);
    if (acts && (settling || (event.repeat && event.key === 'Enter'))) swallow(event);
  };
  window.addEventListener('pointerdown', pressed, capture);
  window.addEventListener('click', clicked, capture);
  window.addEventListener('keydown', typed, capture);
}
