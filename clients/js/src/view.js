/** @import * as Wire from '../../../schemas/protocol.js' */
import { SEATS, TOOLS, TOOL_KEYS, applyEvent, foldBattle, sealHeld } from './core.js';
import { Grid } from './grid.js';

/** @typedef {{ step: number, shots: number, fuel: number }} Turn `shots` is how many the next `fire` must hold */
/** @typedef {'won' | 'lost' | 'drawn' | 'aborted'} Result */

/** A match as one viewer knows it. A session keeps its views up to date, and replaces one whose history was rewound. */
export class View {
  #battle;

  /**
   * @param {string} id @param {Wire.Event[]} events from the first on
   * @param {string | null} [viewer] a player's id. Anyone who has no seat is a spectator
   */
  constructor(id, events, viewer = null) {
    this.#battle = foldBattle(id, events.slice(0, 1));
    const { created, sides } = this.#battle;
    const seat = created.players.findIndex((player) => player.id === viewer);
    /** @readonly */
    this.id = id;
    /** The first event, with the match's `mode`, `ruleset`, `players` and `tournament`. @readonly */
    this.created = created;
    /** @readonly */
    this.rules = created.rules;
    /** The viewer's, or `null` for a spectator. In pass-and-play it is 0. @readonly */
    this.seat = seat < 0 ? null : /** @type {Wire.Seat} */ (seat);
    /** By seat. @readonly */
    this.grids = sides.map((side) => new Grid(side, created.rules));
    /** The viewer's waters; seat 0's for a spectator. @readonly */
    this.own = this.grids[this.seat ?? 0];
    /** The waters that the viewer fires at. @readonly */
    this.enemy = this.grids[1 - (this.seat ?? 0)];
    /** @readonly */
    this.opponent = created.players[1 - (this.seat ?? 0)];
    for (const event of events.slice(1)) this.apply(event);
  }

  /** Folds in the next event. One that the view has is skipped. @param {Wire.Event} event */
  apply(event) {
    if (event.seq > this.seq + 1) throw new TypeError(`event ${event.seq} can't follow event ${this.seq}`);
    if (event.seq > this.seq) applyEvent(this.#battle, event);
  }

  /** @returns {readonly Wire.Event[]} */
  get events() {
    return this.#battle.events;
  }

  get seq() {
    return this.events.length;
  }

  /** When the running clock ends, in the server's time. */
  get deadline() {
    return this.#battle.deadline;
  }

  /** What the match waits for from the viewer. */
  get owed() {
    return this.seat === null ? null : this.owedBy(this.seat);
  }

  /** @param {Wire.Seat} seat @returns {'layout' | Turn | null} */
  owedBy(seat) {
    const { phase, sides, next } = this.#battle;
    if (phase === 'placing') return sides[seat].commitment ? null : 'layout';
    if (!next?.seats[seat].shots) return null;
    const { step, shots, fuel } = next.seats[seat];
    return { step, shots, fuel };
  }

  /** How many shots the viewer's next move must hold; 0 when they may not fire. */
  get shots() {
    return this.#state?.shots ?? 0;
  }

  get fuel() {
    return this.#state?.fuel ?? 0;
  }

  /** The weapons that the viewer can pay for now, and `radar` if they can for that. */
  get affordable() {
    const { atomicSpent } = this.#battle.sides[this.seat ?? 0];
    return TOOL_KEYS.filter((tool) => TOOLS[tool].fuel <= this.fuel && !(tool === 'atomic' && atomicSpent));
  }

  /** The last event, once there is one. */
  get ended() {
    return this.#battle.ended;
  }

  /** `null` before the end, and for a spectator. @returns {Result | null} */
  get result() {
    const { ended, seat } = this;
    if (!ended || seat === null) return null;
    if (ended.winner === null) return ended.reason === 'aborted' ? 'aborted' : 'drawn';
    return ended.winner === seat ? 'won' : 'lost';
  }

  /** The viewer's rating before and after a rated match. @returns {Wire.RatingChange | null} */
  get rating() {
    return this.seat === null ? null : (this.ended?.ratings?.[this.seat] ?? null);
  }

  /** `null` before the end. Then whether each revealed layout is legal, is the one sealed, and gives all that was announced. */
  get seals() {
    const { ended } = this;
    if (!ended) return null;
    // Only a battle that never started may keep its fleets hidden.
    const hasStarted = this.events.some(({ kind }) => kind === 'started');
    return SEATS.every((seat) => (!hasStarted && !ended.reveal[seat]) || sealHeld(this.#battle, seat));
  }

  get #state() {
    return this.seat === null ? undefined : this.#battle.next?.seats[this.seat];
  }
}
