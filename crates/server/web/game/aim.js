/** @import { Battle } from '../client/battle.js' */
/** @import { Tool } from '../client/weapons.js' */
/** @import { Shot } from '../types.js' */
import { shotsDue } from '../client/battle.js';
import { TOOLS, areaOf } from '../client/weapons.js';

/** What one seat has picked, and not yet sent. */
export class Aim {
  /** @type {Tool} */
  tool = 'cannon';
  /** @type {Shot[]} */
  picks = [];
  /** @type {string | null} */
  sweep = null;

  /** @param {Battle} battle @param {number} seat */
  constructor(battle, seat) {
    this.battle = battle;
    this.seat = seat;
  }

  get due() {
    return shotsDue(this.battle, this.seat);
  }

  /** The fuel that the picks leave over. A lone pick is replaced by the next, so it reserves none. */
  get fuel() {
    const reserved = this.due > 1 ? this.picks.reduce((sum, { weapon }) => sum + TOOLS[weapon].fuel, 0) : 0;
    return (this.battle.next?.seats[this.seat].fuel ?? 0) - reserved;
  }

  /** Whether the move that the chosen tool stands for is ready. A chosen weapon is never left out of it. */
  get complete() {
    if (this.tool === 'radar') return this.sweep !== null;
    const weaponAwaitsTarget = this.due > 1 && this.tool !== 'cannon';
    return this.due > 0 && this.picks.length === this.due && !weaponAwaitsTarget;
  }

  /** @param {Tool} tool */
  affords(tool) {
    const atomicPicked = this.due > 1 && this.picks.some(({ weapon }) => weapon === 'atomic');
    if (tool === 'atomic' && (atomicPicked || this.battle.sides[this.seat].atomicSpent)) return false;
    return TOOLS[tool].fuel <= this.fuel;
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.tool = tool;
    this.sweep = null;
    if (this.due === 1) this.picks = [];
  }

  /**
   * Picks a square for the chosen tool, or unpicks it.
   * @param {string} at @returns {'closed' | 'all_picked' | null} why not, if refused
   */
  toggle(at) {
    const { tool, battle } = this;
    if (tool === 'radar') {
      this.sweep = this.sweep === at ? null : at;
      return null;
    }
    const others = this.picks.filter((pick) => pick.at !== at);
    if (others.length < this.picks.length && (tool === 'cannon' || this.due === 1)) {
      this.picks = others;
      return null;
    }
    const { marks } = battle.sides[1 - this.seat];
    if (battle.rules.repeats === 'refuse' && areaOf(tool, at, battle.rules.grid).every((square) => marks.has(square))) {
      return 'closed';
    }
    if (this.due === 1) {
      this.picks = [{ at, weapon: tool }];
      return null;
    }
    if (others.length >= this.due) return 'all_picked';
    this.picks = [...others, { at, weapon: tool }];
    this.tool = 'cannon';
    return null;
  }

  clear() {
    this.choose('cannon');
    this.picks = [];
  }
}
