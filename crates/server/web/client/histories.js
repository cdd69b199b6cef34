// Tells whether the history that a waiting move answers is still the server's, and whether it has passed that move by.
/** @import { Command } from '../../../../schemas/protocol.js' */
/** @import { MatchEvent, ServerMessage } from './types.js' */
import { remember } from './recent.js';

/**
 * How far a match has been heard.
 * @typedef {object} History
 * @property {number} seq
 * @property {number} time
 * @property {boolean} isLost whether the server has since lost that event
 * @property {number} seat the player's, or −1
 * @property {number[]} sealed the seats whose fleets are
 * @property {number[]} steps by seat
 * @property {boolean} hasEnded
 */

const MOVES = /** @type {const} */ (['ready', 'fire', 'radar', 'resign', 'claim']);

/** @typedef {Extract<Command, { type: typeof MOVES[number] }>} MoveCommand */

/** The server takes a move once, however often it comes. @param {Command} command @returns {command is MoveCommand} */
export const isMove = (command) => MOVES.some((type) => type === command.type);

/** @returns {History} */
const unheard = () => ({ seq: 0, time: 0, isLost: false, seat: -1, sealed: [], steps: [], hasEnded: false });

export class Histories {
  /** What this link has told. @type {Map<string, History>} */
  #current = new Map();
  /** What earlier links told, until this one bears it out or not. @type {Map<string, History>} */
  #doubted = new Map();
  /** The `seq` up to which this link is known to be sending a match's events. @type {Map<string, number>} */
  #promised = new Map();
  #player = '';

  /** @param {string} match */
  of(match) {
    return this.#doubted.get(match) ?? this.#current.get(match);
  }

  /** Whether the match has been compared with what this link tells of it. @param {string} match */
  isChecked(match) {
    return !this.#doubted.has(match);
  }

  /** Whether it has, and no events are known to be on their way. @param {string} match */
  isCurrent(match) {
    return this.isChecked(match) && (this.#current.get(match)?.seq ?? Infinity) >= (this.#promised.get(match) ?? 0);
  }

  /** Whether only a `watch` can check it: a welcome gives no `seq` for a parked match. @param {string} match */
  needsWatch(match) {
    return !this.isChecked(match) && !this.#promised.has(match);
  }

  /** Whether the move has been made, or its time has passed. @param {MoveCommand} move */
  hasOvertaken(move) {
    const { hasEnded, sealed, steps, seat: own } = this.of(move.match) ?? unheard();
    const seat = move.seat ?? own;
    return hasEnded || (move.type === 'ready' ? sealed.includes(seat) : 'step' in move && steps[seat] > move.step);
  }

  /** @param {ServerMessage} message */
  note(message) {
    if (message.type === 'welcome') {
      for (const [match, history] of this.#current) if (this.isChecked(match)) remember(this.#doubted, match, history);
      this.#current.clear();
      this.#promised.clear();
      this.#player = message.player.id;
      if (message.activity?.kind === 'match' && message.seq) this.noteLatest(message.activity.match, message.seq);
    } else if (message.type === 'events') {
      for (const event of message.events) this.#hear(message.match, event);
    }
  }

  /** The server is sending the match's events up to `seq`. @param {string} match @param {number} seq */
  noteLatest(match, seq) {
    remember(this.#promised, match, seq);
    const held = this.#doubted.get(match);
    if (!held || held.seq <= seq) return;
    held.isLost = true;
    this.#doubted.delete(match);
  }

  /** The server has no such match. @param {string} match */
  noteGone(match) {
    const held = this.of(match);
    if (held) held.isLost = true;
    for (const byMatch of [this.#doubted, this.#current, this.#promised]) byMatch.delete(match);
  }

  /** @param {string} match @param {MatchEvent} event */
  #hear(match, event) {
    let history = this.#current.get(match) ?? unheard();
    const held = this.#doubted.get(match);
    if (held?.seq === event.seq) {
      this.#doubted.delete(match);
      held.isLost = held.time !== event.time;
      if (!held.isLost) history = held;
    }
    if (event.seq > history.seq) this.#advance(history, event);
    remember(this.#current, match, history);
  }

  /** @param {History} history @param {MatchEvent} event */
  #advance(history, event) {
    Object.assign(history, { seq: event.seq, time: event.time });
    if (event.kind === 'created') history.seat = event.players.findIndex(({ id }) => id === this.#player);
    if (event.kind === 'sealed') history.sealed.push(event.seat);
    if (event.kind === 'ended') history.hasEnded = true;
    if ('next' in event && event.next) history.steps = event.next.seats.map(({ step }) => step);
  }
}
