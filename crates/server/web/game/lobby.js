// Who in the lobby is somebody else.
/** @import { Queue, Ticket } from '../types.js' */

export const LOBBY_POLL_MS = 5_000;
/** The lobby may be this old, so a ticket that has just ended can still be in it. */
export const LOBBY_AGE_MS = 3_500;
const OR_CASUAL_AFTER_MS = 20_000;

/** @param {Ticket} ticket @param {Queue} queue @param {number} now */
function countsIn({ ruleset, rulesets = [ruleset], rated, or_casual: orCasual, since }, queue, now) {
  if (!rulesets.includes(queue.ruleset)) return false;
  if (queue.ruleset === 'weekly' || queue.rated === rated) return true;
  return rated && Boolean(orCasual) && now - since >= OR_CASUAL_AFTER_MS;
}

/** The queues where somebody other than this ticket's holder waits. @param {Queue[]} queues @param {Ticket | null} ticket @param {number} now */
export function othersWaiting(queues, ticket, now) {
  return queues
    .map((queue) => ({ ...queue, waiting: queue.waiting - Number(ticket !== null && countsIn(ticket, queue, now)) }))
    .filter(({ waiting }) => waiting > 0);
}
