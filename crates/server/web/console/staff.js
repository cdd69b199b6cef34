// Those who have a role, and where the player stands among them.
/** @import { Standing, Standings } from './types.js' */
import { ownRole } from '../net/role.js';
import { session } from '../net/session.js';
import { read } from './api.js';
import { Rank } from './ranks.js';

/** @param {string | null} cursor @returns {Promise<Standing[]>} */
async function staffFrom(cursor) {
  /** @type {Standings} */
  const { players, next } = await read('/staff', { cursor, limit: '100' });
  return next ? [...players, ...(await staffFrom(next))] : players;
}

export async function ownRank() {
  const staff = await staffFrom(null);
  return new Rank(session.player?.id, ownRole(), staff);
}
