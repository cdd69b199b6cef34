// Screens that are left out of the first load.
/** @import { Screen } from './router.js' */
import { unreachable } from '../net/refusal.js';

const serverAnswers = () =>
  fetch(location.pathname, { method: 'HEAD' }).then(
    ({ ok }) => ok,
    () => false,
  );

/** @param {() => Promise<Screen>} load @returns {Screen} */
export function lazy(load) {
  let failures = 0;
  return async (segments, signal) => {
    const screen = await load().catch(async () => {
      // A browser may remember a failed import until the page is loaded again.
      if (failures++ && (await serverAnswers()) && !signal.aborted) location.reload();
      throw unreachable();
    });
    return screen(segments, signal);
  };
}
