// A battle's moves: whose they were, what their maker knew, and where the page shows them.
/** @import { Battle } from '../client/battle.js' */
/** @import { MatchEvent } from '../types.js' */
/** @import { Analysis, Answer, HeatMap } from './types.js' */
import { SEATS, foldBattle } from '../client/battle.js';

const MOVES = ['started', 'fired', 'scanned', 'timed_out', 'ended'];

/** The events that a replay steps through. @param {Battle} battle */
export const movesOf = ({ events }) => events.filter(({ kind }) => MOVES.includes(kind));

/** An event's place among them, from 0. @param {Battle} battle @param {number} seq */
export const placeOf = (battle, seq) => movesOf(battle).findIndex((move) => move.seq === seq);

/** The seats that chose a target in an event. A mine's reply is nobody's choice. @param {MatchEvent} event */
export function shootersOf(event) {
  if (event.kind === 'scanned') return [event.seat];
  const strikes = event.kind === 'fired' ? event.strikes : [];
  return SEATS.filter((seat) =>
    strikes.some((strike) => strike.seat === seat && strike.shots.some(({ weapon }) => weapon !== 'mine')),
  );
}

/** The battle just before an event, with neither fleet in it. @param {Battle} whole @param {number} seq @returns {Battle} */
export function knownBefore(whole, seq) {
  const { sides, ...then } = foldBattle(whole.id, whole.events.slice(0, seq - 1));
  // Borrowing the end keeps out what only a live battle shows, such as who is offline.
  return { ...then, ended: whole.ended, sides: sides.map((side) => ({ ...side, layout: null, lastStruck: [] })) };
}

/** @param {Analysis} analysis @param {number} seq @param {number} seat @returns {Answer['played']} */
export function playedAt({ shots, scans }, seq, seat) {
  const moves = [...shots, ...scans.map((scan) => ({ ...scan, radar: true }))];
  return moves.filter((move) => move.seq === seq && move.seat === seat);
}

/** A chance in whole percent, which is 0 or 100 only for a certainty. @param {number} chance */
export function wholePercent(chance) {
  return chance > 0 && chance < 1 ? Math.min(99, Math.max(1, Math.round(100 * chance))) : 100 * chance;
}

/** The likeliest square, if the map shows it as likelier than the best. @param {HeatMap} heat */
export function likelierThanBest({ best, squares }) {
  const likelier = squares.filter(({ chance }) => wholePercent(chance) > wholePercent(best.chance));
  return likelier.sort((one, other) => other.chance - one.chance).at(0);
}

/** @param {Battle} battle @param {number} seq @param {number} seat */
export const tryRoute = ({ id }, seq, seat) => `/review/${id}/try/${seq}/${seat}`;

/** @param {Battle} battle @param {number} seq @param {number} seat */
export const heatRoute = (battle, seq, seat) => `/replay/${battle.id}/${placeOf(battle, seq)}/heat/${seat}`;
