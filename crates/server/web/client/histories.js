// Tells whether the history that a waiting move answers is still the server's, on whatever screen the player is.
/** @import { ServerMessage } from './types.js' */
import { remember } from './recent.js';

/** The last event heard of a match, and whether the server has since lost it. @typedef {{ seq: number, time: number, isLost: boolean }} History */

export class Histories {
  /** What this link has told. @type {Map<string, History>} */
  #current = new Map();
  /** What earlier links told, until this one bears it out or not. @type {Map<string, History>} */
  #doubted = new Map();
  /** The matches whose events this link is known to be sending. @type {Map<string, boolean>} */
  #promised = new Map();

  /** @param {string} match */
  of(match) {
    return this.#doubted.get(match) ?? this.#current.get(match);
  }

  /** Whether the match has been compared with what this link tells of it. @param {string} match */
  isChecked(match) {
    return !this.#doubted.has(match);
  }

  /** Whether only a `watch` can check it: a welcome gives no `seq` for a parked match. @param {string} match */
  needsWatch(match) {
    return !this.isChecked(match) && !this.#promised.has(match);
  }

  /** @param {ServerMessage} message */
  note(message) {
    if (message.type === 'welcome') {
      for (const [match, history] of this.#current) if (this.isChecked(match)) remember(this.#doubted, match, history);
      this.#current.clear();
      this.#promised.clear();
      if (message.activity?.kind === 'match' && message.seq) this.noteLatest(message.activity.match, message.seq);
    } else if (message.type === 'events') {
      for (const { seq, time } of message.events) this.#hear(message.match, seq, time);
    }
  }

  /** The server is sending the match's events up to `seq`, which is 0 if it has no such match. @param {string} match @param {number} seq */
  noteLatest(match, seq) {
    remember(this.#promised, match, true);
    const held = this.#doubted.get(match);
    if (!held || held.seq <= seq) return;
    held.isLost = true;
    this.#doubted.delete(match);
  }

  /** @param {string} match @param {number} seq @param {number} time */
  #hear(match, seq, time) {
    let history = this.#current.get(match) ?? { seq, time, isLost: false };
    const held = this.#doubted.get(match);
    if (held?.seq === seq) {
      this.#doubted.delete(match);
      held.isLost = held.time !== time;
      if (!held.isLost) history = held;
    }
    if (seq > history.seq) Object.assign(history, { seq, time });
    remember(this.#current, match, history);
  }
}
