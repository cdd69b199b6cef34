// Commands and their replies, across reconnections, and the server's time.
/** @import { Command } from '../../../../schemas/protocol.js' */
/** @import { Fault } from './faults.js' */
/** @import { Timing } from './link.js' */
/** @import { Ok, ServerMessage } from './types.js' */
import { Emitter } from './emitter.js';
import { REWOUND, UNREACHABLE, backOffMs, isTransient, pause } from './faults.js';
import { Histories, isMove } from './histories.js';
import { Link } from './link.js';

const PROBE_LIMIT_MS = 8_000;

/** A resent move gets these when its first copy worked, or the battle has moved on. The events tell which. */
const OVERTAKEN = ['stale_step', 'already_sealed', 'wrong_phase'];

/** @typedef {{ ok: Ok, fault?: undefined } | { ok?: undefined, fault: Fault }} Answer */

/**
 * @typedef {object} ChannelOptions
 * @property {string} server the address of its page
 * @property {(url: string) => WebSocket} open
 * @property {(fault: Fault, resent?: boolean) => Error} refuse makes the error for a fault. After `resent`, an earlier copy may have worked
 * @property {number} [patienceMs] how long anything but a move waits for the link; for ever by default
 * @property {Timing} [timing]
 */

export class Channel {
  /** Everything that the server sends, replies apart. @type {Emitter<ServerMessage>} */
  pushed = new Emitter();
  /** Whether the link is wanted but down. @type {Emitter<boolean>} */
  down = new Emitter();
  /** The server's reason for refusing a hello. The link tries again unless it is stopped. @type {Emitter<Fault>} */
  turnedAway = new Emitter();
  /** Counts the welcomes, so that work which belongs to one link can tell when it is over. */
  links = 0;

  /** @type {Emitter} */
  #stirred = new Emitter();
  /** @type {Map<unknown, (answer: Answer) => void>} */
  #awaitingReply = new Map();
  #histories = new Histories();
  /** Aborts when the token changes: a command is never resent as somebody else. */
  #identity = new AbortController();
  /** @type {Error | null} */
  #stoppedBy = null;
  #lastId = 0;
  #clockOffsetMs = 0;
  #patienceMs;

  /** @param {ChannelOptions} options */
  constructor({ server, open, refuse, patienceMs, timing }) {
    this.refuse = refuse;
    this.#patienceMs = patienceMs;
    this.link = new Link({
      timing,
      open: () => open(new URL('api/v1/ws', server).href.replace(/^http/, 'ws')),
      probe: () => probe(server),
      received: (message) => this.#receive(message),
      lost: () => {
        this.#failUnanswered();
        this.down.emit(true);
      },
    });
  }

  /** The server's time. */
  now() {
    return Date.now() + this.#clockOffsetMs;
  }

  /** @param {string} token */
  start(token) {
    this.#disown(null);
    this.link.start(token);
  }

  /** @param {Error | null} cause what every command fails with, until the next start */
  stop(cause) {
    this.link.stop();
    this.#disown(cause);
    this.down.emit(false);
  }

  /** Resolves once the server has said welcome. */
  async untilOnline() {
    let isLate = false;
    const giveUp = () => {
      isLate = true;
      this.#stirred.emit();
    };
    const limit = this.#patienceMs && setTimeout(giveUp, this.#patienceMs);
    await this.#until(() => this.link.online || isLate, this.#identity.signal).finally(() => clearTimeout(limit));
    if (isLate) throw this.refuse(UNREACHABLE);
  }

  /** Sends a command once, if the link is up. It never rejects. @param {Command} command @returns {Promise<Answer>} */
  exchange(command) {
    if (!this.link.online) return Promise.resolve({ fault: UNREACHABLE });
    return new Promise((resolve) => {
      this.#awaitingReply.set(++this.#lastId, (answer) => {
        if (command.type === 'watch' && answer.ok?.seq) this.#histories.noteLatest(command.match, answer.ok.seq);
        resolve(answer);
      });
      this.link.send({ ...command, id: this.#lastId });
    });
  }

  /** @param {Command} command @returns {Promise<Ok>} */
  async sendOnce(command) {
    const { ok, fault } = await this.exchange(command);
    if (fault) throw this.#stoppedBy ?? this.refuse(fault);
    return ok;
  }

  /**
   * Sends a command, and sends it again if its reply is lost. A move is resent until the events show its fate, and the
   * reply is then empty. Any other is resent once, or with `findReply` for as long as that finds no trace of it.
   * @param {Command} command @param {() => Promise<Ok | undefined>} [findReply] @returns {Promise<Ok>}
   */
  async send(command, findReply) {
    const { signal } = this.#identity;
    const move = isMove(command) ? command : null;
    const history = move && this.#histories.of(move.match);
    const trace = move ? async () => (this.#histories.hasOvertaken(move) ? {} : undefined) : findReply;
    let resent = false;
    let isBehind = false;
    for (let refusals = 0; ;) {
      await (move ? this.#catchUp(move.match, isBehind, signal) : this.untilOnline());
      // Its `step` may be due in the new history too, on a board that the player has not seen.
      if (history?.isLost) throw this.refuse(REWOUND);
      const found = resent && (await trace?.());
      if (found) return found;

      const { ok, fault } = await this.exchange(command);
      if (ok) return ok;
      if (signal.aborted) throw this.#stoppedBy ?? this.refuse(fault, resent);
      const isLost = fault.reason === UNREACHABLE.reason;
      const isUnknown = fault.code === 'unavailable';
      const mayRetry = move
        ? isTransient(fault)
        : trace
          ? isUnknown || fault.reason === 'too_often'
          : isLost && !resent;
      if (!mayRetry) {
        // The first copy may have been carried out after the catching up.
        const late = resent && (move ? OVERTAKEN.includes(fault.code) && {} : await trace?.());
        if (late) return late;
        throw this.refuse(fault, resent);
      }
      resent ||= isUnknown;
      isBehind = isUnknown && !isLost;
      if (!isLost) await this.backOff(fault, refusals++, signal);
      this.#checkIdentity(signal);
    }
  }

  /** @param {Pick<Fault, 'retry_after_ms'>} fault @param {number} earlierRefusals @param {AbortSignal} signal cuts the wait short */
  backOff(fault, earlierRefusals, signal) {
    return pause(backOffMs(fault.retry_after_ms, earlierRefusals, this.link.timing.retryMs), signal);
  }

  /**
   * Resolves once this link has told the match's events, and so shown whether its history is the one that was heard.
   * @param {string} match @param {boolean} isBehind whether there may be events that nothing will push @param {AbortSignal} signal
   */
  async #catchUp(match, isBehind, signal) {
    const histories = this.#histories;
    const history = histories.of(match);
    const isDone = () => history?.isLost || (!isBehind && histories.isCurrent(match));
    for (let refusals = 0; ;) {
      await this.#until(() => this.link.online && (isDone() || isBehind || histories.needsWatch(match)), signal);
      if (this.link.online && isDone()) return;
      const { fault } = await this.exchange({ type: 'watch', match, after: (histories.of(match)?.seq ?? 1) - 1 });
      if (!fault) isBehind = false;
      else if (isTransient(fault)) await this.backOff(fault, refusals++, signal);
      else if (fault.code === 'not_found' && history) histories.noteGone(match);
      else throw this.refuse(fault);
    }
  }

  /** @param {() => unknown} isReady @param {AbortSignal} signal the identity that waits */
  #until(isReady, signal) {
    return this.#stirred.until(() => {
      this.#checkIdentity(signal);
      return isReady();
    });
  }

  /** @param {AbortSignal} signal */
  #checkIdentity(signal) {
    if (this.#stoppedBy) throw this.#stoppedBy;
    if (signal.aborted) throw this.refuse({ code: 'unauthorized' });
  }

  /** @param {Error | null} cause */
  #disown(cause) {
    this.#stoppedBy = cause;
    this.#identity.abort();
    this.#identity = new AbortController();
    this.#failUnanswered();
    this.#stirred.emit();
  }

  #failUnanswered() {
    for (const answered of this.#awaitingReply.values()) answered({ fault: UNREACHABLE });
    this.#awaitingReply.clear();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    if ('now' in message && message.now) this.#clockOffsetMs = message.now - Date.now();
    if (message.type === 'error' && !this.link.online) return this.turnedAway.emit(message);
    if (message.type === 'ok' || message.type === 'error') {
      this.#awaitingReply.get(message.id)?.(message.type === 'ok' ? { ok: message } : { fault: message });
      this.#awaitingReply.delete(message.id);
    } else {
      this.#histories.note(message);
      if (message.type === 'welcome') {
        this.links++;
        this.down.emit(false);
      }
      this.pushed.emit(message);
    }
    this.#stirred.emit();
    if (this.#awaitingReply.size) this.link.keepWaiting();
  }
}

/** Any answer but a server's error will do, since a proxy may not pass this route on. @param {string} server */
function probe(server) {
  return fetch(new URL('readyz', server), { cache: 'no-store', signal: AbortSignal.timeout(PROBE_LIMIT_MS) }).then(
    ({ status }) => status < 500,
    () => false,
  );
}
