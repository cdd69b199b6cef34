/** @import { Mode, Replay } from '../../../schemas/protocol.js' */
/** @import { Http } from './http.js' */
import { backOffMs, pause } from './core.js';
import { askedWaitMs, mayPass } from './errors.js';
import { withQuery } from './http.js';

/** How often in a row a stream may fail without bringing a new replay. */
const RETRIES = 3;

/** @typedef {{ since?: number, mode?: Mode, ruleset?: string }} ReplayFilter `since` is the earliest end */

/**
 * Reads a stream of replays, and asks for the rest if it is cut off.
 * @param {Http} http @param {string} route @param {ReplayFilter} filter @returns {AsyncGenerator<Replay, void>}
 */
export async function* readReplays(http, route, filter) {
  let { since } = filter;
  /** The matches that ended at `since`, which come again. @type {Set<string>} */
  const given = new Set();
  for (let failures = 0; ; failures++) {
    try {
      for await (const replay of /** @type {AsyncGenerator<Replay>} */ (
        http.lines(withQuery(route, { ...filter, since }))
      )) {
        const { id, ended } = replay.match;
        if (given.has(id)) continue;
        if (ended !== since) given.clear();
        given.add(id);
        since = ended ?? since;
        failures = 0;
        yield replay;
      }
      return;
    } catch (error) {
      if (!mayPass(error) || failures === RETRIES) throw error;
      await pause(backOffMs(askedWaitMs(error), failures));
    }
  }
}
