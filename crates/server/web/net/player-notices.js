// Refunds, warnings and new names. The server repeats each notice after every welcome, until it is dismissed.
/** @import { ServerMessage } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { request } from './api.js';
import { noteName, session } from './session.js';
import { pushed } from './socket.js';
import { device, onSavedByAnotherTab } from './storage.js';

/** @typedef {Extract<ServerMessage, { type: 'refunded' | 'warned' | 'renamed' }> & { player?: string }} Notice */

/** By type and time, which no two of a player's notices share. @type {Map<string, Notice>} */
const told = new Map();

/** @type {Emitter} */
export const noticesChanged = new Emitter();

/** Oldest first. */
function ownNotices() {
  const own = [...told.values()].filter(({ player }) => player === session.player?.id);
  return own.sort((one, other) => one.time - other.time);
}

const latestRenaming = () => ownNotices().findLast(({ type }) => type === 'renamed');

/** Oldest first, without a name that has been replaced in its turn. */
export function unseenNotices() {
  const player = session.player?.id;
  const seen = device.load('noticesSeen', { player, time: 0 });
  const seenUntil = seen.player === player ? seen.time : 0;
  const renaming = latestRenaming();
  return ownNotices().filter((notice) => notice.time > seenUntil && (notice.type !== 'renamed' || notice === renaming));
}

/** One that arrives meanwhile stays on screen. */
export async function dismissNotices() {
  const latest = unseenNotices().at(-1);
  if (!latest) return;
  await request('DELETE', `/me/notices?until=${latest.time}`);
  device.save('noticesSeen', { player: latest.player, time: latest.time });
  noticesChanged.emit();
}

export function trackNotices() {
  pushed.listen((message) => {
    if (message.type !== 'refunded' && message.type !== 'warned' && message.type !== 'renamed') return;
    told.set(`${message.type} ${message.time}`, { ...message, player: session.player?.id });
    if (message.type === 'renamed' && message.time === latestRenaming()?.time) noteName(message.name);
    noticesChanged.emit();
  });
  session.changed.listen(() => noticesChanged.emit());
  onSavedByAnotherTab('noticesSeen', () => noticesChanged.emit());
}
