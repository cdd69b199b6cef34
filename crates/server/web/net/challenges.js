// The challenges that stand, to this player and from them.
/** @import { Challenge, ServerMessage } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { refusedWith } from './refusal.js';
import { session } from './session.js';
import { pushed, send } from './socket.js';

/** @typedef {Extract<ServerMessage, { type: 'challenge_closed' }>} Closing */

/** The server lets 100 stand to a player, and 10 from them. @type {Map<string, Challenge>} */
const standing = new Map();
/** Those that stood when the last link was lost. They are no news when they come again. @type {Set<string>} */
let heardBefore = new Set();

/** @type {Emitter} */
export const challengesChanged = new Emitter();
/** @type {Emitter<Challenge>} */
export const challengeArrived = new Emitter();
/** @type {Emitter<Omit<Closing, 'challenge'> & { challenge: Challenge }>} */
export const challengeClosed = new Emitter();

/** Those that lapse soonest come first. @param {'from' | 'to'} side this player's */
function standingAs(side) {
  const own = [...standing.values()].filter((challenge) => challenge[side].id === session.player?.id);
  return own.sort((one, other) => one.expires - other.expires);
}

export const incomingChallenges = () => standingAs('to');
export const outgoingChallenges = () => standingAs('from');

/** @param {string} id */
export function forgetChallenge(id) {
  if (standing.delete(id)) challengesChanged.emit();
}

/** Withdraws or declines. One that has closed meanwhile is as good as cancelled. @param {Challenge} challenge */
export async function cancelChallenge({ id }) {
  try {
    await send({ type: 'challenge_cancel', challenge: id });
  } catch (error) {
    if (!refusedWith(error, 'not_found')) throw error;
    forgetChallenge(id);
  }
}

/** @param {ServerMessage} message */
function note(message) {
  if (message.type === 'welcome') {
    heardBefore = new Set(standing.keys());
    standing.clear();
    challengesChanged.emit();
  } else if (message.type === 'challenged' || message.type === 'challenge_sent') {
    const { challenge } = message;
    const isNews = !standing.has(challenge.id) && !heardBefore.has(challenge.id);
    standing.set(challenge.id, challenge);
    if (isNews && message.type === 'challenged') challengeArrived.emit(challenge);
    challengesChanged.emit();
  } else if (message.type === 'challenge_closed') {
    const challenge = standing.get(message.challenge);
    forgetChallenge(message.challenge);
    if (challenge) challengeClosed.emit({ ...message, challenge });
  }
}

export function trackChallenges() {
  pushed.listen(note);
  // Signing out takes them off the screen.
  session.changed.listen(() => challengesChanged.emit());
}
