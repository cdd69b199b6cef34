// Where the player was when a battle called them away, so that its result can offer the way back.
/** @import { Battle } from '../client/battle.js' */
import { ownSeat } from '../net/session.js';
import { tab } from '../net/storage.js';
import { currentRoute } from './router.js';

/** Screens that only lead up to a battle, and the front page, which every result links to. */
const NOTHING_TO_RETURN_TO = /^\/($|waiting|join|invitation|setup|register|recover|provider)/;

/** @typedef {{ route: string, isOwnBattle: boolean }} WayBack */

/** The session can't say what is on screen: just after a welcome it knows no parked battle. @type {Battle | null} */
let lastShown = null;

/** @param {Battle} battle */
export function noteBattleShown(battle) {
  lastShown = battle;
}

/** @param {string} match @returns {WayBack | null} */
export function wayBackFrom(match) {
  const saved = tab.load('wayBack', /** @type {{ match: string, way: WayBack } | null} */ (null));
  return saved?.match === match ? saved.way : null;
}

/** Call it before leaving for the match. @param {string} match */
export function noteWayBack(match) {
  const route = currentRoute();
  if (route === `/match/${match}` || NOTHING_TO_RETURN_TO.test(route)) return;
  const battle = route === `/match/${lastShown?.id}` ? lastShown : null;
  const isOwnBattle = battle !== null && ownSeat(battle.created) !== null;
  // A rematch inherits the way back of the result that it follows.
  const way = battle?.ended ? wayBackFrom(battle.id) : { route, isOwnBattle };
  if (way) tab.save('wayBack', { match, way });
}
