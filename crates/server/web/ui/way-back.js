// Where the player was when a battle called them away, so that its result can offer the way back.
import { session } from '../net/session.js';
import { tab } from '../net/storage.js';
import { currentRoute } from './router.js';

/** Screens that only lead up to a battle, and the front page, which every result links to. */
const NOTHING_TO_RETURN_TO = /^\/($|waiting|join|invitation|setup|register)/;

/** @returns {{ match: string, route: string } | null} */
const saved = () => tab.load('wayBack', null);

/** @param {string} match @returns {string | null} a route */
export const wayBackFrom = (match) => (saved()?.match === match ? (saved()?.route ?? null) : null);

/** Call it before leaving for the match. @param {string} match */
export function noteWayBack(match) {
  const here = currentRoute();
  const battle = here.match(/^\/match\/(.+)/)?.[1];
  if (battle === match || NOTHING_TO_RETURN_TO.test(here)) return;
  // A rematch inherits the way back of the result that it follows.
  const route = battle && !session.battles.get(battle) ? wayBackFrom(battle) : here;
  if (route) tab.save('wayBack', { match, route });
}
