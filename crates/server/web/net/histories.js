// Tells whether the history that a waiting move answers is still the server's, on whatever screen the player is.
/** @import { ServerMessage } from '../types.js' */

const MATCHES_REMEMBERED = 16;

/** The last event heard of a match, and whether the server has since lost it. @typedef {{ seq: number, time: number, isLost: boolean }} History */

export class Histories {
  /** @type {Map<string, History>} */
  #byMatch = new Map();
  /** The events that the welcome promised, until they have come. @type {{ match: string, seq: number } | null} */
  #promised = null;

  /** Whether the player's match has been compared with what this link tells of it. */
  get areChecked() {
    return this.#promised === null;
  }

  /** @param {string} match */
  of(match) {
    return this.#byMatch.get(match);
  }

  /** @param {ServerMessage} message */
  note(message) {
    if (message.type === 'welcome') {
      const { activity, seq } = message;
      this.#promised = activity?.kind === 'match' && seq ? { match: activity.match, seq } : null;
      if (this.#promised) this.#loseIf(this.#promised.match, (held) => held.seq > (seq ?? 0));
    } else if (message.type === 'events') {
      const { match } = message;
      for (const { seq, time } of message.events) {
        this.#loseIf(match, (held) => held.seq === seq && held.time !== time);
        this.#extend(match, seq, time);
        if (this.#promised?.match === match && seq >= this.#promised.seq) this.#promised = null;
      }
    }
  }

  /** @param {string} match @param {(held: History) => boolean} isContradicted */
  #loseIf(match, isContradicted) {
    const held = this.of(match);
    if (!held || !isContradicted(held)) return;
    held.isLost = true;
    this.#byMatch.delete(match);
  }

  /** @param {string} match @param {number} seq @param {number} time */
  #extend(match, seq, time) {
    const held = this.of(match) ?? { seq, time, isLost: false };
    if (seq > held.seq) Object.assign(held, { seq, time });
    this.#byMatch.delete(match);
    this.#byMatch.set(match, held);
    for (const old of [...this.#byMatch.keys()].slice(0, -MATCHES_REMEMBERED)) this.#byMatch.delete(old);
  }
}
