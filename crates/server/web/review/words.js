// A review's findings in plain words.
/** @import { Voice } from '../game/story.js' */
/** @import { EventOf } from '../types.js' */
/** @import { Analysis, Move } from './types.js' */
import { describeEnd } from '../game/story.js';
import { lookUp, percent, t } from '../i18n/messages.js';
import { wholePercent } from './moves.js';

/** @param {number} chance */
export const chanceText = (chance) => percent(wholePercent(chance) / 100);

/** Empty for a grade that the page doesn't know. @param {string} grade */
export const gradeName = (grade) => lookUp(`review.grade.${grade}`, '');

/** @param {Move} move */
export const toolOf = ({ weapon, radar }) => (radar ? 'radar' : (weapon ?? 'cannon'));

/** @param {Move} move @param {Voice['square']} squareName */
export function moveName(move, squareName) {
  const [tool, square] = [toolOf(move), squareName(move.at)];
  return tool === 'cannon' ? square : t('review.tool_at', { tool: lookUp(`tool.${tool}`, t('weapons.title')), square });
}

/** One sentence on what decided a battle. @param {Analysis} analysis @param {EventOf<'ended'>} ended @param {Voice} voice */
export function describeVerdict({ seats, verdict }, ended, voice) {
  const { winner } = ended;
  if (verdict === 'unfinished') return t('review.verdict.unfinished');
  if (winner == null) return ended.reason === 'draw' ? t('review.verdict.draw') : describeEnd(ended, voice);
  const [won, lost] = [seats[winner], seats[1 - winner]];
  const reader = voice.you === null ? 'other' : voice.you === winner ? 'won' : 'lost';
  const name = voice.names[winner];
  const plain = t(`review.verdict.plain.${reader}`, { name, winner: won.hits, loser: lost.hits });
  if (won.accuracy === null || lost.accuracy === null) return plain;
  const count = Math.max(1, Math.round(won.luck - lost.luck));
  return lookUp(`review.verdict.${verdict}.${reader}`, plain, {
    name,
    winner: won.accuracy,
    loser: lost.accuracy,
    count,
  });
}
