// Cutting a bracket into parts that fit a screen.
/** @import { Tie } from '../types.js' */
import { range } from '../client/squares.js';

/** The 16 ties that open five rounds are about as tall as a projector's picture. */
const SECTION_ROUNDS = 5;
const CLOSING_ROUNDS = 4;

/**
 * A tree of ties within a bracket.
 * @typedef {{ first: number, rounds: Tie[][] }} Part `first` is the index of its first round in the whole
 */

/** The whole of a small bracket. A large one gives its sections, and last its closing rounds. @param {Tie[][]} rounds @returns {Part[]} */
export function partsOf(rounds) {
  if (rounds.length <= SECTION_ROUNDS) return [{ first: 0, rounds }];
  const count = rounds[SECTION_ROUNDS - 1].length;
  const sections = range(count).map((index) => ({
    first: 0,
    rounds: rounds
      .slice(0, SECTION_ROUNDS)
      .map((ties) => ties.slice((index * ties.length) / count, ((index + 1) * ties.length) / count)),
  }));
  return [...sections, { first: rounds.length - CLOSING_ROUNDS, rounds: rounds.slice(-CLOSING_ROUNDS) }];
}

/** @param {Tie} tie */
export const isDecided = ({ winner }) => winner != null;

/** @param {Tie} tie @param {string | undefined} player */
export const playsIn = ({ players }, player) => players.some((seated) => seated && seated.id === player);

/** The tie that the viewer plays or waits in, or else the earliest that is undecided, or else the final. @param {Tie[][]} rounds @param {string | undefined} player */
export function tieOfInterest(rounds, player) {
  const ties = rounds.flat();
  const open = ties.filter((tie) => !isDecided(tie));
  return open.find((tie) => playsIn(tie, player)) ?? open[0] ?? ties[ties.length - 1];
}

/** The index of the part to show for a tie. The closing rounds overlap the sections, and are preferred. @param {Part[]} parts @param {Tie} tie */
export const partWith = (parts, tie) => parts.findLastIndex(({ rounds }) => rounds.flat().includes(tie));
