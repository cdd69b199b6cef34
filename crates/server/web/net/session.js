// Who is playing, and what the server last said of them.
/** @import { Activity, EventOf, Grant, Player, ServerMessage } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { remember } from '../client/recent.js';
import { request, storedToken, tokenRefused } from './api.js';
import { OwnBattles } from './own-battles.js';
import { Refusal, refusedWith } from './refusal.js';
import { rereadSite, site } from './site.js';
import { banned, checkLinkOnWaking, connect, link, pushed, untilOnline } from './socket.js';
import { device, onSavedByAnotherTab } from './storage.js';

export const session = {
  /** @type {Player | null} */
  player: null,
  /** @type {Activity | null} */
  activity: null,
  battles: new OwnBattles(),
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

/** The id of the match that is the player's activity. */
export const liveMatch = () => (session.activity?.kind === 'match' ? session.activity.match : null);

/** How that match began, once that has arrived. */
export const liveCreated = () => session.battles.get(liveMatch())?.created;

/** The player's search for an opponent, if they have one. */
export const ownTicket = () => (session.activity?.kind === 'queue' ? session.activity : null);

/** The player's seat in a match, the first if they hold both, or null. @param {EventOf<'created'>} created */
export function ownSeat({ players }) {
  const seat = players.findIndex(({ id }) => id === session.player?.id);
  return seat < 0 ? null : seat;
}

export function startSession() {
  pushed.listen((message) => {
    const battlesChanged = session.battles.note(message);
    if (note(message) || battlesChanged) session.changed.emit();
  });
  session.changed.listen(() => (link.hurried = liveMatch() !== null && liveCreated()?.rules.timer !== null));
  tokenRefused.listen(() => adopt(null));
  banned.listen(() => {
    become(null);
    session.changed.emit();
  });
  onSavedByAnotherTab('token', () => location.reload());
  checkLinkOnWaking();
  connect();
}

/** @param {string} name the player's own, as a moderator has changed it */
export function noteName(name) {
  session.player &&= { ...session.player, name };
  session.changed.emit();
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

/** @param {ServerMessage} message @returns {boolean} whether it concerned the session */
function note(message) {
  switch (message.type) {
    case 'welcome':
      session.activity = message.activity ?? null;
      session.player = message.player;
      session.offers.clear();
      return true;
    case 'activity':
      session.activity = message.activity ?? null;
      if (session.activity) session.offers.clear();
      return true;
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
  become(grant?.player ?? null);
  connect();
  session.changed.emit();
}

/** @param {Player | null} player */
function become(player) {
  if (player?.id !== session.player?.id) {
    Object.assign(session, { activity: null, battles: new OwnBattles() });
    session.offers.clear();
  }
  session.player = player;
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
  await (enlisting ??= enlist().finally(() => (enlisting = null)));
  await untilOnline();
}

async function enlist() {
  if (!site.guests) throw new Refusal({ code: 'sign_up_closed', reason: 'guests_closed' });
  try {
    adopt(await request('POST', '/guests'));
  } catch (error) {
    // The settings have changed since the page read them.
    if (refusedWith(error, 'guests_closed')) rereadSite();
    throw error;
  }
}
