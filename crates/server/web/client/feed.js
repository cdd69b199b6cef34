// One match's events, each once and in order, across gaps and reconnections.
/** @import { Channel } from './channel.js' */
/** @import { Fault } from './faults.js' */
/** @import { MatchEvent, ServerMessage } from './types.js' */
import { UNREACHABLE, isShed } from './faults.js';

/**
 * @typedef {object} FeedListeners
 * @property {() => void} changed there may be more events, or the feed may have become current
 * @property {(isGone: boolean) => void} rewound the server has lost what was received. It must abort the feed's signal
 * @property {() => void} [watched] the server has answered a `watch`
 * @property {(fault: Fault) => void} [putOff] the server has refused the first `watch` of a catching up, which goes on
 */

export class Feed {
  /** @type {MatchEvent[]} */
  events = [];
  /** The last `seq` that this link has told, and the last that it is known to owe. */
  #heard = 0;
  #latest = 0;
  /** The link on which a `watch` is under way, or 0. */
  #watchingOn = 0;
  #isStarting = false;
  #hasGap = false;
  #channel;
  #match;
  #signal;
  #listeners;

  /**
   * It takes the events that come unasked. `start` or `catchUp` asks for them.
   * @param {Channel} channel @param {string} match @param {AbortSignal} signal ends it @param {FeedListeners} listeners
   */
  constructor(channel, match, signal, listeners) {
    this.#channel = channel;
    this.#match = match;
    this.#signal = signal;
    this.#listeners = listeners;
    channel.pushed.listen((message) => this.note(message), signal);
  }

  /** Whether the events are the server's, up to the latest that it has spoken of. */
  get isCurrent() {
    return this.#channel.link.online && this.#heard > 0 && this.#heard >= this.#latest;
  }

  /** Watches the match, and rejects if the server refuses that. The events may still be on their way. */
  async start() {
    this.#latest = Infinity;
    this.#isStarting = true;
    for (let refusals = 0; ; refusals++) {
      await this.#channel.untilOnline();
      this.#signal.throwIfAborted();
      const fault = await this.#watch();
      this.#signal.throwIfAborted();
      if (!fault) break;
      if (!isShed(fault) && fault.reason !== UNREACHABLE.reason) throw this.#channel.refuse(fault);
      await this.#channel.backOff(fault, refusals, this.#signal);
    }
    this.#isStarting = false;
  }

  /** Watches the match for as long as the server puts that off. @param {number} [latest] its `seq`, if known */
  async catchUp(latest = Infinity) {
    const channel = this.#channel;
    const link = channel.links;
    this.#latest = latest;
    if (this.#isStarting || this.#watchingOn === link) return;
    this.#watchingOn = link;
    for (let refusals = 0; channel.link.online && channel.links === link && !this.#signal.aborted; refusals++) {
      const fault = await this.#watch();
      if (this.#signal.aborted || (!fault && !this.#hasGap)) break;
      if (fault?.code === 'not_found') return this.#listeners.rewound(true);
      if (fault && refusals === 0) this.#listeners.putOff?.(fault);
      await channel.backOff(fault ?? {}, refusals, this.#signal);
    }
    if (this.#watchingOn === link) this.#watchingOn = 0;
  }

  /** @param {ServerMessage} message */
  note(message) {
    if (this.#signal.aborted) return;
    if (message.type === 'events' && message.match === this.#match) this.#take(message.events);
    if (message.type !== 'welcome') return;
    this.#heard = 0;
    const { activity, seq } = message;
    const latest = (activity?.kind === 'match' && activity.match === this.#match && seq) || Infinity;
    if (latest < this.events.length) this.#listeners.rewound(false);
    else this.catchUp(latest);
  }

  /** @param {MatchEvent[]} events */
  #take(events) {
    for (const event of events) {
      if (event.seq === this.events.length + 1) this.events.push(event);
      const held = this.events[event.seq - 1];
      if (held && held.time !== event.time) return this.#listeners.rewound(false);
      if (held) this.#heard = Math.max(this.#heard, event.seq);
    }
    const last = events.at(-1)?.seq ?? 0;
    if (last > this.events.length) {
      this.catchUp(Math.max(this.#latest, last));
      this.#hasGap = true;
    } else if (last === this.events.length) this.#hasGap = false;
    this.#listeners.changed();
  }

  /** Asks for the last event held too, whose time shows whether the history is the same. */
  async #watch() {
    const held = this.events.length;
    const after = Math.max(0, held - 1);
    const { ok, fault } = await this.#channel.exchange({ type: 'watch', match: this.#match, after });
    if (fault || this.#signal.aborted) return fault;
    this.#latest = ok.seq ?? held;
    this.#listeners.watched?.();
    if (this.#latest < held) this.#listeners.rewound(false);
    else this.#listeners.changed();
  }
}
