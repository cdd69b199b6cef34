// The score of a pass-and-play series. Rounds are chained by `rematch_of`, so the page need store nothing.
/** @import { Battle } from '../client/battle.js' */
/** @import { Replay } from '../types.js' */
import { SEATS, foldBattle } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { fill, h } from '../ui/dom.js';
import { stats } from '../ui/lists.js';
import { showError } from '../ui/notices.js';
import { seatName } from './table.js';

const TALLIES_KEPT = 64;

/** Wins by seat once a round has ended, by its match. @type {Map<string, number[]>} */
const tallies = new Map();

/** @param {Battle} battle @returns {Promise<number[]>} */
async function tally(battle) {
  const earlier = battle.created.rematch_of;
  const before = earlier ? (tallies.get(earlier) ?? (await tally(await fetchRound(earlier)))) : [0, 0];
  const wins = before.map((won, seat) => won + Number(battle.ended?.winner === seat));
  if (tallies.size >= TALLIES_KEPT) tallies.clear();
  if (battle.ended) tallies.set(battle.id, wins);
  return wins;
}

/** @param {string} match */
async function fetchRound(match) {
  /** @type {Replay} */
  const { events } = await get(`/matches/${match}`);
  return foldBattle(match, events);
}

/** @param {Battle} battle */
export function scoreLine(battle) {
  const element = h('div', { class: 'score', role: 'group', 'aria-label': t('score.label') });
  tally(battle).then(
    (wins) => fill(element, stats(SEATS.map((seat) => [seatName(battle, seat), wins[seat]]))),
    showError,
  );
  return element;
}
