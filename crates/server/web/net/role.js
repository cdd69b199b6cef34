// The player's role on the site. It decides only what is offered: the server checks every request.
import { Emitter } from '../client/emitter.js';
import { get } from './api.js';
import { session } from './session.js';
import { pushed } from './socket.js';

/** @typedef {'moderator' | 'admin'} Role */

/** @type {{ player: string, role: Role } | null} */
let held = null;

/** @type {Emitter} */
export const roleChanged = new Emitter();

export const ownRole = () => held?.role ?? null;

/** @param {typeof held} now */
function hold(now) {
  const before = ownRole();
  held = now;
  if (ownRole() !== before) roleChanged.emit();
}

export const forgetRole = () => hold(null);

/** Asks the server, unless the player is a guest, who can have none. */
export async function checkRole() {
  const { player } = session;
  if (!player || player.guest) return;
  /** @type {{ role?: Role }} */
  const { role } = await get('/me');
  if (player.id === session.player?.id) hold(role ? { player: player.id, role } : null);
}

/** Call it after `startSession`, which learns who is playing. */
export function trackRole() {
  // If the server can't be asked now, the next welcome asks again.
  pushed.listen((message) => message.type === 'welcome' && checkRole().catch(() => {}));
  session.changed.listen(() => held?.player === session.player?.id || forgetRole());
}
