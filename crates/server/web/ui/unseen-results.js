// Which results the player has been shown, so that a battle that ended without them is mentioned.
import { Emitter } from '../client/emitter.js';
import { session } from '../net/session.js';
import { pushed } from '../net/socket.js';
import { device, onSavedByAnotherTab } from '../net/storage.js';

/** @type {Emitter} */
export const resultSeen = new Emitter();

/** @returns {{ player: string, match: string | null } | null} */
const lastSeen = () => device.load('seen', null);

/** @param {string | null} match */
function saveSeen(match) {
  device.save('seen', { player: session.player?.id, match });
  resultSeen.emit();
}

/** @param {string} match */
export function markSeen(match) {
  if (match === session.battles.lastEnded) saveSeen(match);
}

/** A result in a hidden tab is seen only when the tab is. @param {string} match @param {AbortSignal} signal */
export function markSeenInView(match, signal) {
  const mark = () => document.hidden || markSeen(match);
  document.addEventListener('visibilitychange', mark, { signal });
  mark();
}

/** The player's latest ended match, if they have not seen how it ended. */
export function unseenResult() {
  const seen = lastSeen();
  const { lastEnded } = session.battles;
  const isUnseen = seen && seen.player === session.player?.id && seen.match !== lastEnded;
  return isUnseen ? lastEnded : null;
}

export function trackResults() {
  pushed.listen((message) => {
    // What a player did before they came to this device is no news.
    if (message.type === 'welcome' && lastSeen()?.player !== message.player.id) saveSeen(session.battles.lastEnded);
  });
  onSavedByAnotherTab('seen', () => resultSeen.emit());
}
