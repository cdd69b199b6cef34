// Screens that are left out of the first load.
/** @import { Screen } from './router.js' */
import { storedToken } from '../net/api.js';
import { unreachable } from '../net/refusal.js';

const serverAnswers = () =>
  fetch(location.pathname, { method: 'HEAD' }).then(
    ({ ok }) => ok,
    () => false,
  );

/** Resolves once the visitor may be about to play: they have played here before, or have touched the page. */
export const mayPlay = () =>
  new Promise((resolve) => {
    if (storedToken()) resolve(null);
    for (const type of ['pointerdown', 'keydown']) window.addEventListener(type, resolve, { once: true });
  });

/** @param {() => Promise<Screen>} load @param {Promise<unknown>} [ahead] when to fetch it without being asked @returns {Screen} */
export function lazy(load, ahead) {
  let failures = 0;
  ahead?.then(load).catch(() => failures++);
  return async (segments, signal) => {
    const screen = await load().catch(async () => {
      // A browser may remember a failed import until the page is loaded again.
      if (failures++ && (await serverAnswers()) && !signal.aborted) location.reload();
      throw unreachable();
    });
    return screen(segments, signal);
  };
}
