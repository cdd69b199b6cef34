import { Refusal } from './refusal.js';

const LONGEST_WAIT_MS = 60_000;

/**
 * Reads now, and again after each interval while the tab is in view. A refusal is not shown: it doubles the wait.
 * @param {number} everyMs @param {AbortSignal} signal @param {() => Promise<unknown>} read
 * @returns {() => void} asks for a read at once, or after the one that is under way
 */
export function poll(everyMs, signal, read) {
  let timer = 0;
  let failures = 0;
  let isReading = false;
  let isWanted = false;
  async function readNow() {
    isWanted = isReading;
    if (isReading || signal.aborted || document.hidden) return;
    clearTimeout(timer);
    isReading = true;
    let askedMs = 0;
    try {
      await read();
      failures = 0;
    } catch (error) {
      if (error instanceof Refusal) askedMs = error.waitMs;
      else if (!signal.aborted) reportError(error);
      failures++;
    }
    isReading = false;
    // The jitter spreads out the pages that one outage has put in step.
    const waitMs = Math.min(everyMs * 2 ** failures, Math.max(everyMs, LONGEST_WAIT_MS)) * (0.9 + Math.random() / 5);
    timer = window.setTimeout(readNow, isWanted && !failures ? 0 : Math.max(askedMs, waitMs));
  }
  document.addEventListener('visibilitychange', readNow, { signal });
  window.addEventListener('online', readNow, { signal });
  readNow();
  return readNow;
}
