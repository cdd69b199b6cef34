/** @import { Battle } from '../client/battle.js' */
import { voiceOf } from '../match/table.js';
import { ownSeat } from '../net/session.js';

/** How a battle is told to whoever is reading its review. @param {Battle} battle */
export const readerOf = (battle) => voiceOf({ battle, seat: ownSeat(battle.created) });
