/** @import { Player } from '../types.js' */
import { get, request, storedToken } from './api.js';

/** Those whom this player has blocked. @returns {Promise<Player[]>} */
export async function blockedPlayers() {
  if (!storedToken()) return [];
  /** @type {{ players: Player[] }} */
  const { players } = await get('/me/blocks');
  return players;
}

/** @param {string} id */
export const hasBlocked = async (id) => (await blockedPlayers()).some((player) => player.id === id);

/** @param {string} id @param {boolean} blocked */
export const setBlocked = (id, blocked) => request(blocked ? 'PUT' : 'DELETE', `/me/blocks/${id}`);
