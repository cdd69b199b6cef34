/** @import { Battle } from '../game/battle.js' */
/** @import { EventOf } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Table } from './table.js' */
import { icon } from '../art/icons.js';
import { SEATS } from '../game/battle.js';
import { sealHeld } from '../game/seal.js';
import { describeEnd } from '../game/story.js';
import { matchTitle, ratingChange } from '../game/words.js';
import { actions, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { stats } from '../ui/lists.js';
import { nextSteps } from './next-steps.js';
import { scoreLine } from './score.js';
import { isLocal, seatName, voiceOf } from './table.js';

/** @param {Table} table whose battle has ended */
export function resultPanel(table) {
  const { battle, seat } = table;
  const ended = /** @type {EventOf<'ended'>} */ (battle.ended);
  const fought = Boolean(ended.reveal[0]);
  const won = ended.winner != null && (seat === null || ended.winner === seat);
  return h(
    'div',
    { class: won ? 'result won' : 'result' },
    h(
      'div',
      {},
      h('p', { class: 'eyebrow' }, matchTitle(battle.created)),
      h('h1', {}, verdict(table, ended)),
      h('p', {}, describeEnd(ended, voiceOf(table).names)),
    ),
    isLocal(battle) ? scoreLine(battle) : fought && stats(figures(table, ended)),
    actions(
      nextSteps(table),
      fought && link('Replay', `/replay/${battle.id}`, 'button'),
      link('Back to port', '/', 'button'),
    ),
    fought && sealVerdict(battle, seat === null ? SEATS : [1 - seat]),
  );
}

/** @param {Table} table @param {EventOf<'ended'>} ended */
function verdict({ battle, seat }, { winner, reason }) {
  if (winner == null) return reason === 'aborted' ? 'Called off' : 'Draw';
  if (seat === null) return `${seatName(battle, winner)} wins`;
  return winner === seat ? 'Victory' : 'Defeat';
}

/** @param {Table} table @param {EventOf<'ended'>} ended @returns {[string, Child][]} */
function figures({ battle, seat }, { ratings }) {
  /** @param {string} label @param {number} side @returns {[string, Child][]} */
  const rating = (label, side) =>
    ratings ? [[label, [Math.round(ratings[side].after), ' ', h('small', {}, ratingChange(ratings[side]))]]] : [];
  if (seat === null) return SEATS.flatMap((side) => rating(seatName(battle, side), side));
  const { shots } = battle.sides[seat];
  const accuracy = shots.length ? `${Math.round((100 * shots.filter(Boolean).length) / shots.length)}%` : '–';
  return [...rating('Rating', seat), ['Shots', shots.length], ['Accuracy', accuracy]];
}

/** @param {Battle} battle @param {number[]} seats whose seals to check */
export function sealVerdict(battle, seats) {
  const broken = seats.filter((seat) => !sealHeld(battle, seat)).map((seat) => seatName(battle, seat));
  const words = broken.length
    ? `The seal did not hold. The revealed fleet of ${broken.join(' and ')} does not match its seal or its answers.`
    : `${seats.length > 1 ? 'Both seals' : 'The seal'} held: your browser checked that no ship moved.`;
  return h('p', { class: broken.length ? 'seal broken' : 'seal' }, icon(broken.length ? 'warning' : 'seal'), words);
}
