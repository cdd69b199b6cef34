/** @import { Grant, Player } from '../types.js' */
import { get, request, storedToken } from './api.js';
import { refusedWith } from './refusal.js';

/** The name that was last asked for with no answer. The account may exist all the same. @type {string | null} */
let unanswered = null;

/**
 * Makes an account, or finds the one that an earlier try made before its answer was lost.
 * @param {{ name: string, password: string }} credentials @returns {Promise<Grant>}
 */
export async function register(credentials) {
  try {
    return await request('POST', '/accounts', credentials);
  } catch (error) {
    if (refusedWith(error, 'unavailable')) unanswered = credentials.name;
    const mayExist = unanswered === credentials.name && refusedWith(error, 'unavailable', 'name_taken');
    if (!mayExist && !refusedWith(error, 'already_registered')) throw error;
    return (await findAccount(credentials).catch(() => null)) ?? Promise.reject(error);
  }
}

/** @param {{ name: string, password: string }} credentials @returns {Promise<Grant | null>} */
async function findAccount(credentials) {
  const token = storedToken();
  if (!token) return request('POST', '/tokens', credentials);
  // A guest's token goes on working for the account that the guest became.
  /** @type {{ player: Player }} */
  const { player } = await get('/me');
  return player.guest ? null : { token, player };
}
