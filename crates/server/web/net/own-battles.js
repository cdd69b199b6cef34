// The player's live battles, parked ones too, as far as the socket has told them.
/** @import { EventOf, MatchEvent, ServerMessage } from '../types.js' */
import { remember } from '../client/recent.js';

/**
 * @typedef {object} OwnBattle
 * @property {string} id
 * @property {EventOf<'created'>} created
 * @property {number} seat the player's, the first if they hold both
 * @property {number} seq of the last event heard
 * @property {number} time of that event
 * @property {'fleet' | number | null} owed what it waits for from the player: their fleet, or the move with this `step`
 */

export class OwnBattles {
  /** @type {Map<string, OwnBattle>} */
  #live = new Map();
  #player = '';
  /** An end before this is no news: the battle is an old one that the player has opened. */
  #newsAfter = 0;
  /** The welcome's activity, whose end is news whatever its time. @type {string | null} */
  #welcomedIn = null;
  /** The player's latest ended match. @type {string | null} */
  lastEnded = null;
  /** The latest battle whose end this page has heard. @type {(OwnBattle & { ended: EventOf<'ended'> }) | null} */
  lastResult = null;

  get all() {
    return [...this.#live.values()];
  }

  /** @param {string | null} match */
  get(match) {
    return match ? this.#live.get(match) : undefined;
  }

  /** @param {ServerMessage} message @returns {boolean} whether a battle began or ended, or changed what it waits for */
  note(message) {
    if (message.type === 'welcome') {
      // They all come again, unless they have ended or been lost.
      this.#live.clear();
      this.#player = message.player.id;
      this.#newsAfter = message.now;
      this.#welcomedIn = message.activity?.kind === 'match' ? message.activity.match : null;
      this.lastEnded = message.last_match ?? null;
      return true;
    }
    if (message.type !== 'events') return false;
    const { match, events } = message;
    const [owed, lastEnded] = [this.get(match)?.owed, this.lastEnded];
    for (const event of events) this.#apply(match, event);
    return this.get(match)?.owed !== owed || this.lastEnded !== lastEnded;
  }

  /** @param {string} id @param {MatchEvent} event */
  #apply(id, event) {
    const battle = this.get(id);
    if (!battle) {
      if (event.kind !== 'created') return;
      const seat = event.players.findIndex((player) => player.id === this.#player);
      if (seat >= 0)
        remember(this.#live, id, { id, created: event, seat, seq: event.seq, time: event.time, owed: 'fleet' });
      return;
    }
    if (event.seq !== battle.seq + 1) return;
    Object.assign(battle, { seq: event.seq, time: event.time });
    if (event.kind === 'sealed' && event.seat === battle.seat) battle.owed = null;
    const state = 'next' in event && event.next?.seats[battle.seat];
    if (state) battle.owed = state.shots > 0 ? state.step : null;
    if (event.kind === 'ended') this.#end(battle, event);
  }

  /** @param {OwnBattle} battle @param {EventOf<'ended'>} ended */
  #end(battle, ended) {
    const [{ id }, { time }] = [battle, ended];
    this.#live.delete(id);
    if (time < this.#newsAfter && id !== this.#welcomedIn) return;
    if (id === this.#welcomedIn) this.#welcomedIn = null;
    this.#newsAfter = Math.max(this.#newsAfter, time);
    this.lastEnded = id;
    this.lastResult = { ...battle, ended };
  }
}

/** The other person, or null against the computer and in pass-and-play. @param {OwnBattle} battle */
export function opponentIn({ created, seat }) {
  const other = created.players[1 - seat];
  return other.level || created.mode === 'local' ? null : other;
}
