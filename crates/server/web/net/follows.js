/** @import { Followed } from '../types.js' */
import { get, request, storedToken } from './api.js';

/** Those whom this player follows, by name. @returns {Promise<Followed[]>} */
export async function followedPlayers() {
  if (!storedToken()) return [];
  /** @type {{ players: Followed[] }} */
  const { players } = await get('/me/follows');
  return players;
}

/** @param {string} id @param {boolean} followed */
export const setFollowed = (id, followed) => request(followed ? 'PUT' : 'DELETE', `/me/follows/${id}`);
