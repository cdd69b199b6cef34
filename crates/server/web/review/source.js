// Reads reviews. They never change and cost the server much, so the latest are kept.
/** @import { Replay } from '../types.js' */
/** @import { Analysis, Answer, Position } from './types.js' */
import { foldBattle } from '../client/battle.js';
import { remember } from '../client/recent.js';
import { get } from '../net/api.js';
import { Refusal } from '../net/refusal.js';
import { playedAt } from './moves.js';

/** By path. @type {Map<string, Promise<any>>} */
const kept = new Map();

/** @param {string} path */
function read(path) {
  const answer =
    kept.get(path) ??
    get(path).catch((error) => {
      kept.delete(path);
      throw error;
    });
  remember(kept, path, answer);
  return answer;
}

/** @param {string} match */
const reviewPath = (match) => `/matches/${match}/analysis`;

/** @param {string} match @returns {Promise<Analysis>} */
export const readAnalysis = (match) => read(reviewPath(match));

/** @param {string} match @param {number} seq @returns {Promise<Position>} */
export const readPosition = (match, seq) => read(`${reviewPath(match)}/${seq}`);

/** Whether a position has been asked for already. @param {string} match @param {number} seq */
export const hasPosition = (match, seq) => kept.has(`${reviewPath(match)}/${seq}`);

/** @param {string} match @param {number} seq @param {number} seat @returns {Promise<Answer>} */
export async function readAnswer(match, seq, seat) {
  const analysis = await readAnalysis(match);
  const { shooters } = await readPosition(match, seq);
  const heat = shooters.find((shooter) => shooter.seat === seat);
  if (!heat) throw noSuchMove();
  return { heat, played: playedAt(analysis, seq, seat) };
}

/** It is not kept, since its players' names may change. @param {string} id as a link has it */
export async function readBattle(id) {
  /** @type {Replay} */
  const { match, events } = await get(`/matches/${encodeURIComponent(id)}`);
  return foldBattle(match.id, events);
}

export const noSuchMove = () => new Refusal({ code: 'not_found', reason: 'no_such_move' });
