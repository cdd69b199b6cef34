// Rating that the player has got back. The server repeats each notice after every welcome, until it is dismissed.
/** @import { ServerMessage } from '../types.js' */
import { request } from './api.js';
import { Emitter } from './emitter.js';
import { session } from './session.js';
import { pushed } from './socket.js';
import { device, onSavedByAnotherTab } from './storage.js';

/** @typedef {Extract<ServerMessage, { type: 'refunded' }> & { player?: string }} Refund */

/** By time, which no two of a player's refunds share. @type {Map<number, Refund>} */
const told = new Map();

/** @type {Emitter} */
export const refundsChanged = new Emitter();

/** Oldest first. */
export function unseenRefunds() {
  const player = session.player?.id;
  const seen = device.load('refundsSeen', { player, time: 0 });
  const seenUntil = seen.player === player ? seen.time : 0;
  return [...told.values()].filter((refund) => refund.player === player && refund.time > seenUntil);
}

/** One that arrives meanwhile stays on screen. */
export async function dismissRefunds() {
  const latest = unseenRefunds().at(-1);
  if (!latest) return;
  await request('DELETE', `/me/notices?until=${latest.time}`);
  device.save('refundsSeen', { player: latest.player, time: latest.time });
  refundsChanged.emit();
}

export function trackRefunds() {
  pushed.listen((message) => {
    if (message.type !== 'refunded') return;
    told.set(message.time, { ...message, player: session.player?.id });
    refundsChanged.emit();
  });
  session.changed.listen(() => refundsChanged.emit());
  onSavedByAnotherTab('refundsSeen', () => refundsChanged.emit());
}
