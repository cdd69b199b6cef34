// Playing the computer while a search goes on. A player has one activity, so the battle is parked.
/** @import { Command, OwnMatches, Terms } from '../types.js' */
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { liveMatch, ownTicket, session } from '../net/session.js';
import { send } from '../net/socket.js';
import { toast } from './notices.js';
import { openMatch } from './play.js';
import { preferences } from './preferences.js';
import { cancelSearch, joinQueue, termsOf } from './search.js';

/** Whether the search is out of its queue only for the moment that it takes to start a battle. */
export let isSearchPaused = false;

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
  else await startMeanwhile({ type: 'bot_start', level: preferences.level });
}

/** Starts an untimed battle with the computer, and keeps the search. @param {Command} command */
export async function startMeanwhile(command) {
  const ticket = ownTicket();
  if (!ticket || isSearchPaused) return;
  isSearchPaused = true;
  try {
    await cancelSearch();
    await startParked(command).finally(() => rejoin(termsOf(ticket)));
  } catch (error) {
    // An opponent came first, and that battle opens by itself.
    if (!refusedWith(error, 'in_match')) throw error;
  } finally {
    isSearchPaused = false;
    session.changed.emit();
  }
}

/** @param {Command} command */
async function startParked(command) {
  const { match } = await send(command).catch((error) => {
    // The first copy worked, and only its reply was lost.
    if (refusedWith(error, 'in_match') && error.resent) return { match: liveMatch() };
    throw error;
  });
  if (!match) return;
  openMatch(match);
  await send({ type: 'park', match });
}

/** @param {Terms} terms */
async function rejoin(terms) {
  try {
    await joinQueue(terms);
  } catch (error) {
    if (refusedWith(error, 'in_queue')) return;
    if (!refusedWith(error, 'in_match')) toast(t('search.ended'));
    throw error;
  }
}

/** Sets the battle on screen aside, and searches from it. @param {string} match @param {Terms} terms */
export async function searchMeanwhile(match, terms) {
  await send({ type: 'park', match });
  await joinQueue(terms).catch((error) => (refusedWith(error, 'busy') && error.resent) || Promise.reject(error));
}
