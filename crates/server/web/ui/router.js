import { refusedWith } from '../net/api.js';
import { linkDown } from '../net/socket.js';
import { actions, button, link } from './controls.js';
import { fill, focusOn, h } from './dom.js';
import { messageOf } from './notices.js';

/**
 * A screen gets the route's segments after the first, and a signal that aborts when it is left.
 * @typedef {(segments: string[], signal: AbortSignal) => HTMLElement | Promise<HTMLElement>} Screen
 */

const SLOW_LOAD_MS = 300;

/** @type {Map<string, Screen>} */
let screens = new Map();
let visit = new AbortController();
export const outlet = h('main', { id: 'main' });

export const currentRoute = () => location.hash.slice(1) || '/';

/** The full address of a route, to send to somebody. @param {string} route */
export const addressOf = (route) => new URL(`#${route}`, location.href).href;

/** @param {string} route */
export function go(route) {
  location.hash = route;
}

/** Goes to a route, and leaves the present one out of the history. @param {string} route */
export function redirect(route) {
  location.replace(`#${route}`);
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · Deepsix` : 'Deepsix: Battleship in your browser';
}

/** @param {Record<string, Screen>} table by the route's first segment */
export function startRouter(table) {
  screens = new Map(Object.entries(table));
  window.addEventListener('hashchange', refresh);
  refresh();
}

/** Builds the present route's screen afresh. */
export async function refresh() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const slow = setTimeout(() => signal.aborted || fill(outlet, h('p', { class: 'loading' }, 'Loading…')), SLOW_LOAD_MS);
  const view = await build(signal).catch((error) => failure(error, signal));
  clearTimeout(slow);
  if (signal.aborted) return;
  fill(outlet, view);
  if (!('ownTitle' in view.dataset)) setTitle(view.querySelector('h1')?.textContent ?? '');
  window.scrollTo(0, 0);
  focusOn(view);
}

/** @param {AbortSignal} signal */
async function build(signal) {
  const [name = '', ...segments] = currentRoute().split('/').slice(1).map(decodeURIComponent);
  const screen = screens.get(name);
  if (!screen) throw new Error('There is no such page.');
  return screen(segments, signal);
}

/** @param {unknown} error @param {AbortSignal} signal */
function failure(error, signal) {
  const passing = refusedWith(error, 'unavailable', 'rate_limited');
  if (passing) linkDown.listen((down) => down || refresh(), signal);
  return h(
    'section',
    { class: 'card narrow centred stack' },
    h('h1', {}, passing ? 'No signal' : 'Uncharted waters'),
    h('p', {}, error instanceof URIError ? 'This link is damaged.' : messageOf(error)),
    actions(passing && button('Try again', refresh), link('Back to port', '/', 'button primary')),
  );
}
