import { t } from '../i18n/messages.js';
import { noSuchPage, refusedWith } from '../net/refusal.js';
import { siteChanged } from '../net/site.js';
import { linkDown } from '../net/socket.js';
import { onSavedByAnotherTab } from '../net/storage.js';
import { returnToBookmark, turnToEntry } from './bookmarks.js';
import { actions, button, link } from './controls.js';
import { dismissDialogs } from './dialog.js';
import { fill, focusOn, h } from './dom.js';
import { messageOf } from './notices.js';
import { settle } from './settle.js';
import { siteName } from './site.js';

/**
 * A screen gets the route's segments after the first, and a signal that aborts when it is left.
 * @typedef {(segments: string[], signal: AbortSignal) => HTMLElement | Promise<HTMLElement>} Screen
 */

const SLOW_LOAD_MS = 300;

/** @type {Map<string, Screen>} */
let screens = new Map();
/** @type {(name: string) => Screen | null} */
let standInFor = () => null;
let screenTitle = '';
let visit = new AbortController();
export const outlet = h('main', { id: 'main' });

/** Drops what a sentence or a chat program leaves on the end of a link. @param {string} address */
export const trimLink = (address) => address.replace(/(?:[\s/.,;:!?)\]"'»…]|%20|%22|%C2%BB|%E2%80%A6)+$/, '');

export const currentRoute = () => trimLink(location.hash.slice(1)) || '/';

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
  const site = siteName();
  screenTitle = title;
  document.title = title && title !== site ? t('app.page_title', { title, site }) : t('app.title', { site });
}

/** Puts news in a hidden tab's title, until the tab is looked at. @param {string} news */
export function flagTitle(news) {
  if (!document.hidden) return;
  document.title = `● ${news}`;
  document.addEventListener('visibilitychange', restoreTitle, { once: true });
}

const restoreTitle = () => setTitle(screenTitle);

/** @param {typeof standInFor} choose gives the screen to show in place of a route's own, if any */
export function setStandIns(choose) {
  standInFor = choose;
}

/** @param {Record<string, Screen>} table by the route's first segment */
export function startRouter(table) {
  screens = new Map(Object.entries(table));
  window.addEventListener('hashchange', refresh);
  siteChanged.listen(restoreTitle);
  refresh();
}

/** For a screen that shows preferences, which another tab may change under it. @param {AbortSignal} signal */
export const refreshWithPreferences = (signal) => onSavedByAnotherTab('preferences', refresh, signal);

/** Builds the present route's screen afresh. */
export async function refresh() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  turnToEntry();
  dismissDialogs();
  const slow = setTimeout(
    () => signal.aborted || fill(outlet, h('p', { class: 'loading' }, t('app.loading'))),
    SLOW_LOAD_MS,
  );
  const view = await build(signal).catch((error) => (signal.aborted ? h('div') : failure(error, signal)));
  clearTimeout(slow);
  if (signal.aborted) return;
  fill(outlet, view);
  settle();
  if (!('ownTitle' in view.dataset)) setTitle(view.querySelector('h1')?.textContent ?? '');
  focusOn(view);
  returnToBookmark(view);
}

/** @param {AbortSignal} signal */
async function build(signal) {
  const [name = '', ...segments] = segmentsOf(currentRoute());
  const screen = screens.get(name);
  if (!screen) throw noSuchPage();
  return (standInFor(name) ?? screen)(segments, signal);
}

/** @param {string} route */
function segmentsOf(route) {
  try {
    return route.split('/').slice(1).map(decodeURIComponent);
  } catch {
    throw noSuchPage();
  }
}

/** @param {unknown} error @param {AbortSignal} signal */
function failure(error, signal) {
  const passing = refusedWith(error, 'unavailable', 'rate_limited');
  if (passing) {
    linkDown.listen((down) => down || refresh(), signal);
    window.addEventListener('online', refresh, { signal });
  }
  const title = refusedWith(error, 'rate_limited') ? 'failure.busy' : passing ? 'failure.passing' : 'failure.lasting';
  return h(
    'section',
    { class: 'card narrow centred stack' },
    h('h1', {}, t(title)),
    h('p', {}, messageOf(error)),
    actions(passing && button(t('action.try_again'), refresh), link(t('action.home'), '/', 'button primary')),
  );
}
