// The moves of one position side by side. Their icons are the heat map's key.
/** @import { Pointer } from './heat-art.js' */
/** @import { Answer, Move } from './types.js' */
import { t } from '../i18n/messages.js';
import { h } from '../ui/dom.js';
import { squareName } from '../ui/preferences.js';
import { pointerIcon } from './heat-art.js';
import { likelierThanBest } from './moves.js';
import { chanceText, gradeName, moveName, toolOf } from './words.js';

/** @param {Move} one @param {Move} other */
const isSame = (one, other) => one.at === other.at && toolOf(one) === toolOf(other);

/** @param {Move} move */
const particulars = (move) => ({ move: moveName(move, squareName), chance: chanceText(move.chance) });

/** @param {string} grade */
export function gradeTag(grade) {
  const name = gradeName(grade);
  return name && h('span', { class: `grade ${grade}` }, name);
}

/** @param {Pointer} pointer @param {Move} move @param {string} grade @param {string | false} [note] */
function row(pointer, move, grade, note) {
  const words = h(
    'span',
    {},
    t(`review.row.${pointer}`),
    ' ',
    h('b', {}, moveName(move, squareName)),
    note && h('small', {}, note),
  );
  return h(
    'tr',
    {},
    h('td', {}, h('div', {}, pointerIcon(pointer), words)),
    h('td', {}, chanceText(move.chance)),
    h('td', {}, gradeTag(grade)),
  );
}

/** @param {Answer['played'][number]} move @param {Move} marked the map's best square */
function playedRow(move, marked) {
  const { best, grade } = move;
  // A weapon is judged against other weapons, and a volley's shot with the rest of its volley.
  const hasOwnBest = grade !== 'best' && !isSame(best, move) && !isSame(best, marked);
  return row('played', move, grade, hasOwnBest && t('review.better', particulars(best)));
}

/** A lone move's chance and grade. A volley's are too many for a line. @param {Answer} answer */
export function gistOf({ played }) {
  return played.length === 1 && [chanceText(played[0].chance), ' ', gradeTag(played[0].grade)];
}

/** @param {Answer} answer @param {string} [pick] */
export function judgement({ heat, played }, pick) {
  const picked = heat.squares.find(({ at }) => at === pick);
  const likelier = likelierThanBest(heat);
  const columns = [t('replay.move'), t('review.column.chance'), t('review.column.grade')];
  const head = h(
    'tr',
    {},
    columns.map((column) => h('th', { scope: 'col' }, column)),
  );
  const rows = h(
    'tbody',
    {},
    picked && row('pick', picked, picked.grade),
    played.map((move) => playedRow(move, heat.best)),
    row('best', heat.best, 'best'),
  );
  return [
    h('table', { class: 'judgement' }, h('thead', {}, head), rows),
    likelier && h('p', { class: 'muted' }, t('review.likelier', particulars(likelier))),
  ];
}
