// The enemy's waters as a shooter knew them before a move, and the heat map over them.
/** @import { Battle } from '../client/battle.js' */
/** @import { Table } from '../match/table.js' */
/** @import { Overlay } from '../match/waters.js' */
/** @import { Sprite } from '../ui/board.js' */
/** @import { Answer } from './types.js' */
import { TOOL_KEYS, areaOf } from '../client/weapons.js';
import { t } from '../i18n/messages.js';
import { Waters } from '../match/waters.js';
import { SHADES, chanceArt, pointerArt } from './heat-art.js';
import { knownBefore, wholePercent } from './moves.js';
import { chanceText, toolOf } from './words.js';

export class TargetGrid {
  #whole;
  #table;
  #waters;

  /** @param {Table} table with the whole battle, and the seat to name the waters for @param {number} shooter */
  constructor(table, shooter) {
    this.#whole = table.battle;
    this.#table = { ...table };
    this.#waters = new Waters(this.#table, 1 - shooter);
    this.element = this.#waters.element;
    this.board = this.#waters.board;
  }

  /** @param {string} at */
  isOpen(at) {
    return !this.#table.battle.sides[this.#waters.owner].marks.has(at);
  }

  /** @param {number} seq @param {Answer | null} answer without one, there is no sign of the move @param {string} [pick] */
  show(seq, answer, pick) {
    this.#table.battle = knownBefore(this.#whole, seq);
    this.#waters.overlay = overlayOf(answer, pick);
    this.#waters.update();
    this.element.classList.toggle('heat', answer !== null);
    this.board.highlight(answer ? weaponAreas(answer, this.#whole) : []);
  }
}

/** @param {Answer} answer @param {Battle} battle */
function weaponAreas({ played }, { rules }) {
  return played.flatMap((move) => {
    const tool = TOOL_KEYS.find((known) => known === toolOf(move));
    return tool && tool !== 'cannon' ? areaOf(tool, move.at, rules.grid) : [];
  });
}

/** @param {Answer | null} answer @param {string} [pick] @returns {Overlay} */
function overlayOf(answer, pick) {
  const chances = new Map(answer?.heat.squares.map(({ at, chance }) => [at, chance]));
  const played = new Set(answer?.played.map(({ at }) => at));
  const best = answer?.heat.best.at;
  const peak = Math.max(...chances.values());
  /** @type {Sprite[]} */
  const sprites = [...chances].map(([at, chance]) => {
    const [figure, shade] = [wholePercent(chance), chance && Math.ceil(SHADES * (chance / peak))];
    const art = () => chanceArt(figure, shade, at === best);
    return { key: `chance ${at} ${figure} ${shade} ${at === best}`, at, layer: 'tints', art };
  });
  for (const at of played) sprites.push({ key: `played ${at}`, at, layer: 'sights', art: () => pointerArt('played') });
  if (pick) sprites.push({ key: `pick ${pick}`, at: pick, layer: 'sights', art: () => pointerArt('pick') });
  /** @param {string} at */
  function describe(at) {
    const chance = chances.get(at);
    return [
      chance !== undefined && t('review.square.chance', { chance: chanceText(chance) }),
      at === best && t('review.square.best'),
      played.has(at) && t('review.square.played'),
      at === pick && t('review.square.pick'),
    ];
  }
  return { sprites, describe };
}
