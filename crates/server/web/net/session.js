// Who is playing, and what the server last said of them.
/** @import { Activity, EventOf, Grant, Player, ServerMessage } from '../types.js' */
import { request, storedToken, tokenRefused } from './api.js';
import { Emitter } from './emitter.js';
import { refusedWith } from './refusal.js';
import { checkLinkOnWaking, connect, link, pushed, untilOnline } from './socket.js';
import { device, onSavedByAnotherTab } from './storage.js';

const MATCHES_REMEMBERED = 16;

export const session = {
  /** @type {Player | null} */
  player: null,
  /** @type {Activity | null} */
  activity: null,
  /** How the player's match under way began, once that has arrived. @type {EventOf<'created'> | null} */
  created: null,
  /** The player's latest ended match. @type {string | null} */
  lastMatch: null,
  /** Who offers a rematch, by match. It may be pushed before the match is on screen. @type {Map<string, number>} */
  offers: new Map(),
  /** The rematch that followed a match. @type {Map<string, string>} */
  rematches: new Map(),
  /** @type {Map<string, boolean[]>} */
  presence: new Map(),
  /** @type {Emitter} */
  changed: new Emitter(),
};

/** @type {Promise<void> | null} */
let enlisting = null;

/** The id of the player's match under way. */
export const liveMatch = () => (session.activity?.kind === 'match' ? session.activity.match : null);

/** The player's seat in a match, the first if they hold both, or null. @param {EventOf<'created'>} created */
export function ownSeat({ players }) {
  const seat = players.findIndex(({ id }) => id === session.player?.id);
  return seat < 0 ? null : seat;
}

export function startSession() {
  pushed.listen((message) => note(message) && session.changed.emit());
  session.changed.listen(() => (link.hurried = liveMatch() !== null && session.created?.rules.timer !== null));
  tokenRefused.listen(() => adopt(null));
  onSavedByAnotherTab('token', () => location.reload());
  checkLinkOnWaking();
  connect();
}

/** @template T @param {Map<string, T>} byMatch @param {string} match @param {T} value */
function remember(byMatch, match, value) {
  byMatch.delete(match);
  byMatch.set(match, value);
  for (const old of [...byMatch.keys()].slice(0, -MATCHES_REMEMBERED)) byMatch.delete(old);
}

/** @param {string} match @param {string} rematch */
export function noteRematch(match, rematch) {
  remember(session.rematches, match, rematch);
  session.changed.emit();
}

/** @param {string} match */
export function forgetRematch(match) {
  if (session.rematches.delete(match)) session.changed.emit();
}

/** @param {Activity | null} activity */
function setActivity(activity) {
  const before = liveMatch();
  session.activity = activity;
  if (liveMatch() === before) return;
  session.created = null;
  session.lastMatch = before ?? session.lastMatch;
}

/** @param {ServerMessage} message @returns {boolean} whether it concerned the session */
function note(message) {
  switch (message.type) {
    case 'welcome':
      setActivity(message.activity ?? null);
      session.player = message.player;
      session.lastMatch = message.last_match ?? null;
      session.offers.clear();
      return true;
    case 'activity':
      setActivity(message.activity ?? null);
      if (session.activity) session.offers.clear();
      return true;
    case 'events': {
      const [first] = message.events;
      if (message.match !== liveMatch() || first?.kind !== 'created') return false;
      session.created = first;
      return true;
    }
    case 'rematch_offered':
      remember(session.offers, message.match, message.seat);
      return true;
    case 'rematch_withdrawn':
      return session.offers.delete(message.match);
    case 'rematch_started':
      remember(session.rematches, message.match, message.rematch);
      return true;
    case 'presence':
      remember(session.presence, message.match, message.online);
      return true;
    default:
      return false;
  }
}

/** Plays on as the holder of this token, or as nobody. @param {Grant | null} grant */
export function adopt(grant) {
  device.save('token', grant?.token ?? null);
  const player = grant?.player ?? null;
  if (player?.id !== session.player?.id) {
    Object.assign(session, { activity: null, created: null, lastMatch: null });
    session.offers.clear();
  }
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
