/** @import { Battle } from '../client/battle.js' */
/** @import { EventOf } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Table } from './table.js' */
import { icon } from '../art/icons.js';
import { SEATS, hadShots } from '../client/battle.js';
import { sealHeld } from '../client/seal.js';
import { describeEnd } from '../game/story.js';
import { describeStakes, ratingChange } from '../game/words.js';
import { listOf, number, percent, t } from '../i18n/messages.js';
import { actions, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { guestNote } from '../ui/guest-note.js';
import { stats } from '../ui/lists.js';
import { markSeenInView } from '../ui/unseen-results.js';
import { nextSteps } from './next-steps.js';
import { scoreLine } from './score.js';
import { isComputer, isLocal, seatName, voiceOf } from './table.js';
import { occasion } from './tournament.js';

/** @param {Table} table whose battle has ended */
export function resultPanel(table) {
  const { battle, seat } = table;
  const ended = /** @type {EventOf<'ended'>} */ (battle.ended);
  const fought = Boolean(ended.reveal[0]);
  const won = ended.winner != null && (seat === null || ended.winner === seat);
  const isForfeit = battle.created.tournament && (ended.cause === 'resigned' || ended.cause === 'not_ready');
  const stakes = fought ? describeGain(table, ended) : isForfeit && t('stakes.forfeit');
  const gainedProgress = won && seat !== null;
  markSeenInView(battle.id, table.signal);
  return h(
    'div',
    { class: won ? 'result won' : 'result' },
    h(
      'div',
      {},
      occasion(battle.created),
      h('h1', {}, verdict(table, ended)),
      h('p', {}, describeEnd(ended, voiceOf(table))),
      stakes && h('p', { class: 'stakes' }, stakes),
    ),
    isLocal(battle) ? scoreLine(battle) : fought && stats(figures(table, ended)),
    actions(
      nextSteps(table),
      hadShots(battle) && link(t('review.action'), `/review/${battle.id}`, 'button'),
      fought && link(t('replay.action'), `/replay/${battle.id}`, 'button'),
      link(t('action.home'), '/', 'button'),
    ),
    fought && sealVerdict(battle, seat === null ? SEATS : [1 - seat]),
    gainedProgress && guestNote(),
  );
}

/** What the result counted for, where that is not plain. @param {Table} table @param {EventOf<'ended'>} ended */
function describeGain({ battle, seat }, { winner, reason }) {
  if (battle.created.scoring !== 'counts') return describeStakes(battle.created);
  if (reason === 'aborted') return t('stakes.weekly.aborted');
  return t(winner === seat ? 'stakes.weekly.scored' : 'stakes.weekly.not_won');
}

/** @param {Table} table @param {EventOf<'ended'>} ended */
function verdict({ battle, seat }, { winner, reason }) {
  if (winner == null) return t(reason === 'aborted' ? 'result.aborted' : 'result.draw');
  if (seat === null) return t('result.winner', { name: seatName(battle, winner) });
  return t(winner === seat ? 'result.victory' : 'result.defeat');
}

/** @param {Table} table @param {EventOf<'ended'>} ended @returns {[string, Child][]} */
function figures({ battle, seat }, { ratings }) {
  /** The house's rating never changes. @param {string} label @param {number} side @returns {[string, Child][]} */
  const rating = (label, side) =>
    ratings && !isComputer(battle, side)
      ? [[label, [number(ratings[side].after), ' ', h('small', {}, ratingChange(ratings[side]))]]]
      : [];
  if (seat === null) return SEATS.flatMap((side) => rating(seatName(battle, side), side));
  const { shots } = battle.sides[seat];
  const hitRate = shots.length ? percent(shots.filter(Boolean).length / shots.length) : '–';
  return [...rating(t('figure.rating'), seat), [t('figure.shots'), shots.length], [t('figure.hit_rate'), hitRate]];
}

/** @param {Battle} battle @param {number[]} seats whose seals to check */
export function sealVerdict(battle, seats) {
  const broken = seats.filter((seat) => !sealHeld(battle, seat)).map((seat) => seatName(battle, seat));
  const words = broken.length
    ? t('seal.broken', { names: listOf(broken) })
    : t(seats.length > 1 ? 'seal.both_held' : 'seal.held');
  return h('p', { class: broken.length ? 'seal broken' : 'seal' }, icon(broken.length ? 'warning' : 'seal'), words);
}
