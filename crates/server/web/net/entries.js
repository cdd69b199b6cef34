// The tournaments that the player has entered, as the socket has told them.
/** @import { Entry } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { remember } from '../client/recent.js';
import { ensurePlayer, session } from './session.js';
import { pushed, send } from './socket.js';

/** By the tournament's id, the latest news last. @type {Map<string, Entry>} */
export const entries = new Map();

/** @type {Emitter} */
export const entriesChanged = new Emitter();

/** Whether the player may have another battle in it. @param {Entry} entry */
export const isInPlay = ({ tournament, status }) =>
  tournament.state === 'running' && (status === 'active' || status === 'paused');

/** Enters it, or returns from a pause. @param {string} tournament */
export async function joinTournament(tournament) {
  await ensurePlayer();
  await send({ type: 'tournament_join', tournament });
}

/** @param {string} tournament */
export const leaveTournament = (tournament) => send({ type: 'tournament_leave', tournament });

export function trackEntries() {
  function forget() {
    entries.clear();
    entriesChanged.emit();
  }
  pushed.listen((message) => {
    // They all come again, unless they have ended.
    if (message.type === 'welcome') forget();
    if (message.type !== 'tournament') return;
    remember(entries, message.tournament.id, message);
    entriesChanged.emit();
  });
  session.changed.listen(() => session.player || forget());
}
