// When a player who is ready may leave a queue's match for nothing. The server decides; this foretells it.
/** @import { Battle } from '../client/battle.js' */
import { SEATS } from '../client/battle.js';

const OFFLINE_MS = 10_000;
const UNREADY_MS = 45_000;

/** @param {Battle} battle */
export const unsealedSeats = (battle) => SEATS.filter((seat) => !battle.sides[seat].commitment);

/**
 * @param {Battle} battle @param {number} seat
 * @param {number | null} offlineSince the other seat's, or null while they are online
 * @returns {number | null} the server's time, or null unless this seat is kept waiting where leaving has a price
 */
export function freeLeaveAt({ created, events, phase, sides }, seat, offlineSince) {
  const isFromQueue = created.ruleset && !created.tournament;
  if (!isFromQueue || phase !== 'placing' || !sides[seat].commitment || sides[1 - seat].commitment) return null;
  const { time: since } = events.findLast(({ kind }) => kind === 'resumed') ?? created;
  return Math.min(since + UNREADY_MS, Math.max(since, offlineSince ?? Infinity) + OFFLINE_MS);
}
