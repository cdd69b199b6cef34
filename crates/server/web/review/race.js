/** @import { Battle } from '../client/battle.js' */
/** @import { Strike } from '../types.js' */
/** @import { Analysis } from './types.js' */

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} gains @returns {number[]} the total before them all, and after each */
function runningTotals(gains) {
  let total = 0;
  return [0, ...gains.map((gain) => (total += gain))];
}

/** How many ship squares a side must strike to win. @param {Battle} battle */
export const finishLine = ({ rules }) => sum(rules.fleet);

/**
 * The ship squares that a seat had struck, and was expected to have, at the start and after each time that anyone fired.
 * @param {Battle} battle @param {Analysis} analysis @param {number} seat
 */
export function raceOf({ events }, { seats, shots }, seat) {
  const rounds = events
    .filter((event) => event.kind === 'fired')
    .map(({ seq, strikes }) => ({
      fired: strikes.filter((strike) => strike.seat === seat).flatMap((strike) => strike.shots),
      expected: sum(shots.filter((shot) => shot.seat === seat && shot.seq === seq).map((shot) => shot.expected_hits)),
    }));
  /** @param {Strike['shots']} fired */
  const hits = (fired) =>
    fired.flatMap(({ impacts }) => impacts).filter(({ result }) => result === 'hit' || result === 'sunk').length;
  // The review doesn't list the reply of the seat's one mine, but counts it in the total.
  const ofMine = seats[seat].expected_hits - sum(rounds.map(({ expected }) => expected));
  return {
    struck: runningTotals(rounds.map(({ fired }) => hits(fired))),
    expected: runningTotals(
      rounds.map(({ fired, expected }) => expected + (fired.some(({ weapon }) => weapon === 'mine') ? ofMine : 0)),
    ),
  };
}
