import { hasBlocked } from './blocks.js';
import { Refusal, refusedWith } from './refusal.js';

/**
 * Rewords a refusal that is about the other player. Their being busy and their block read alike, so that nobody
 * learns that they were blocked.
 * @param {string} opponent their id @returns {(error: unknown) => Promise<never>}
 */
export const blameOn = (opponent) => async (error) => {
  if (!(error instanceof Refusal)) throw error;
  const isBlock = error.code === 'blocked';
  const isOccupied = refusedWith(error, 'busy', 'too_many_matches') && error.params.player === opponent;
  if (!isBlock && !isOccupied) throw error;
  const reason = isBlock && (await hasBlocked(opponent)) ? 'you_blocked' : 'player_unavailable';
  throw new Refusal({ code: error.code, reason });
};
