/** @import { Battle } from '../client/battle.js' */
/** @import { Voice } from '../game/story.js' */
/** @import { MatchEvent } from '../types.js' */
import { unsealedSeats } from '../game/no-shows.js';
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { squareName } from '../ui/preferences.js';

/**
 * A battle as one viewer has it.
 * @typedef {object} Table
 * @property {Battle} battle
 * @property {number | null} seat whose secrets may be shown; null for a spectator
 * @property {AbortSignal} signal aborts when the view is replaced
 */

/** @typedef {Table & { seat: number }} SeatedTable */

/**
 * A part of the match screen. `update` is given the event that has just been applied, if that is the cause.
 * @typedef {{ element: HTMLElement, update: (event?: MatchEvent) => void }} View
 */

/** @param {Battle} battle */
export const isLocal = (battle) => battle.created.mode === 'local';

/** @param {Battle} battle @param {number} seat */
export const isComputer = (battle, seat) => Boolean(battle.created.players[seat].level);

/** Whether two people at two devices play it. @param {Battle} battle */
export const isRemote = (battle) => !isLocal(battle) && !isComputer(battle, 0) && !isComputer(battle, 1);

/** @param {Battle} battle */
export const hasDeletedPlayer = (battle) => battle.created.players.some(({ name }) => !name);

/** @param {Battle} battle @param {number} seat */
export function seatName(battle, seat) {
  return isLocal(battle) ? t('player.numbered', { number: seat + 1 }) : playerName(battle.created.players[seat]);
}

/** @param {Pick<Table, 'battle' | 'seat'>} table @returns {Voice} */
export function voiceOf({ battle, seat }) {
  const names = battle.sides.map((_, index) => seatName(battle, index));
  return { names, you: isLocal(battle) ? null : seat, square: squareName, unsealed: unsealedSeats(battle) };
}

/** The fields that every command of a seat carries. @param {SeatedTable} table */
export const from = ({ battle, seat }) => ({ match: battle.id, seat });
