// Who is playing, and what the server last said of them.
/** @import { Activity, Grant, Player, ServerMessage } from '../types.js' */
import { refusedWith, request, storedToken, tokenRefused } from './api.js';
import { Emitter } from './emitter.js';
import { connect, pushed, untilOnline } from './socket.js';
import { save, storageKey } from './storage.js';

export const session = {
  /** @type {Player | null} */
  player: null,
  /** @type {Activity | null} */
  activity: null,
  /** Who offers a rematch, by match. It may be pushed before the match is on screen. @type {Map<string, number>} */
  offers: new Map(),
  /** @type {Map<string, boolean[]>} */
  presence: new Map(),
  /** @type {Emitter} */
  changed: new Emitter(),
};

/** @type {Promise<void> | null} */
let enlisting = null;

export function startSession() {
  pushed.listen((message) => note(message) && session.changed.emit());
  tokenRefused.listen(() => adopt(null));
  // Another tab signed in or out.
  window.addEventListener('storage', ({ key }) => key === storageKey('token') && location.reload());
  connect();
}

/** @param {ServerMessage} message @returns {boolean} whether it concerned the session */
function note(message) {
  switch (message.type) {
    case 'welcome':
      Object.assign(session, { player: message.player, activity: message.activity });
      session.offers.clear();
      return true;
    case 'activity':
      session.activity = message.activity ?? null;
      if (session.activity) session.offers.clear();
      return true;
    case 'rematch_offered':
      session.offers.set(message.match, message.seat);
      return true;
    case 'rematch_withdrawn':
      return session.offers.delete(message.match);
    case 'presence':
      session.presence.set(message.match, message.online);
      return true;
    default:
      return false;
  }
}

/** Plays on as the holder of this token, or as nobody. @param {Grant | null} grant */
export function adopt(grant) {
  save('token', grant?.token ?? null);
  const player = grant?.player ?? null;
  if (player?.id !== session.player?.id) session.activity = null;
  session.player = player;
  connect();
  session.changed.emit();
}

/** The player, once the server has vouched for the stored token. @returns {Promise<Player | null>} */
export async function currentPlayer() {
  try {
    if (storedToken()) await untilOnline();
  } catch (error) {
    if (!refusedWith(error, 'unauthorized')) throw error;
  }
  return session.player;
}

/** Gets online, as a new guest if need be. */
export async function ensurePlayer() {
  if (await currentPlayer()) return;
  enlisting ??= request('POST', '/guests')
    .then(adopt)
    .finally(() => (enlisting = null));
  await enlisting;
  await untilOnline();
}
