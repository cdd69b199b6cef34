// Playing the computer while a search goes on. A player has one activity, so the battle is parked.
/** @import { Level, OwnMatches, Rules, Terms } from '../types.js' */
import { get } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { liveMatch, session } from '../net/session.js';
import { send } from '../net/socket.js';
import { openMatch } from './play.js';
import { preferences } from './preferences.js';
import { joinQueue } from './search.js';

/** Whether the socket has told of a battle with the computer that can be taken up. */
export const hasComputerBattle = () => session.battles.all.some(({ created }) => isPastime(created));

/** The campaign and the Daily Challenge are left for the player to choose. @param {Pick<OwnMatches['matches'][number], 'mode' | 'players' | 'rules'>} match */
function isPastime({ mode, players, rules }) {
  return ['bot', 'rematch'].includes(mode) && !rules.timer && players.some(({ level }) => level);
}

/** Takes up a parked battle with the computer, or else starts one. */
export async function playMeanwhile() {
  // The socket may not have told of a parked battle yet.
  /** @type {OwnMatches} */
  const { matches } = await get('/me/matches');
  const parked = matches.findLast((match) => match.parked && isPastime(match));
  if (liveMatch()) return;
  if (parked) openMatch(parked.id);
  else await startMeanwhile(preferences.level);
}

/** Starts an untimed battle with the computer, and keeps the search. @param {Level} level @param {Rules} [rules] */
export async function startMeanwhile(level, rules) {
  const { match } = await send({ type: 'bot_start', level, rules, parked: true });
  // An opponent may have come first, and that battle opens by itself.
  if (match && !liveMatch()) openMatch(match);
}

/** Sets the battle on screen aside, and searches from it. @param {string} match @param {Terms} terms */
export async function searchMeanwhile(match, terms) {
  await send({ type: 'park', match });
  await joinQueue(terms).catch((error) => (refusedWith(error, 'busy') && error.resent) || Promise.reject(error));
}
