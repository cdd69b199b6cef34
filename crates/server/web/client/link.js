// Keeps a WebSocket to the server alive: it notices a silent link, and comes back when the server does.
/** @import { ServerMessage } from './types.js' */

/**
 * @typedef {object} Timing
 * @property {number} quietMs how long a link may be quiet before it is pinged
 * @property {number} answerMs how long an answer may take
 * @property {number} retryMs the wait before the first try to reconnect, by which the later waits are measured
 */

/** @type {Timing} */
const RELAXED = { quietMs: 20_000, answerMs: 10_000, retryMs: 300 };
const HURRIED = { quietMs: 2_500, answerMs: 2_500 };
/** For the answer to a ping when there is cause for doubt. */
const DOUBT_MS = 1_000;
/** For a first try to connect. Once the server has answered over HTTP, a slow link is given longer. */
const FIRST_TRY_MS = 3_500;
const PROBED_TRY_MS = 10_000;
/** In units of `retryMs`. The first is for a server that answers over HTTP, and yet takes no socket. */
const AFTER_REFUSAL = 10;
const PROBE_EVERY = 5;

/** Spreads out the clients that one outage has cut off. @param {number} ms */
const jittered = (ms) => ms * (0.75 + Math.random() / 2);

/** @param {string} frame @returns {ServerMessage | null} */
function parse(frame) {
  try {
    return JSON.parse(frame);
  } catch {
    return null;
  }
}

/**
 * @typedef {object} LinkOptions
 * @property {() => WebSocket} open
 * @property {() => Promise<boolean>} probe whether the server is up, asked over HTTP
 * @property {(message: ServerMessage) => void} received
 * @property {() => void} lost called on each failure, of a try to connect too
 * @property {Timing} [timing]
 */

export class Link {
  /** @type {'stopped' | 'connecting' | 'online' | 'waiting'} */
  #state = 'stopped';
  /** @type {WebSocket | null} */
  #socket = null;
  #token = '';
  /** @type {Omit<Timing, 'retryMs'>} */
  #limits;
  #awaitsAnswer = false;
  /** Whether the latest try to connect followed a probe. */
  #probed = false;
  /** The one thing that is due next: a ping, giving up, or another try. @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #options;
  lastHeard = 0;

  /** @param {LinkOptions} options */
  constructor(options) {
    this.#options = options;
    this.timing = options.timing ?? RELAXED;
    this.#limits = this.timing;
  }

  get online() {
    return this.#state === 'online';
  }

  /** Whether a clock is running against the player, so that seconds matter. @param {boolean} hurried */
  set hurried(hurried) {
    const limits = hurried ? HURRIED : this.timing;
    if (limits === this.#limits) return;
    this.#limits = limits;
    if (this.online) this.#listen(this.#awaitsAnswer);
  }

  /** @param {string} token */
  start(token) {
    this.#token = token;
    this.#connect(false);
  }

  stop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#state = 'stopped';
  }

  /** Only while online. @param {object} command */
  send(command) {
    this.#socket?.send(JSON.stringify(command));
    if (!this.#awaitsAnswer) this.#listen(true);
  }

  /** Finds out now whether the link works, or tries to get it back now. */
  check() {
    if (this.#state === 'stopped') return;
    if (this.#state === 'waiting') return void this.#probe();
    if (this.online) this.send({ type: 'ping' });
    this.#schedule(() => this.#fail(), DOUBT_MS);
  }

  /** Says that a command is still unanswered, although something else has arrived. */
  keepWaiting() {
    if (this.online) this.#listen(true);
  }

  /** @param {() => void} action @param {number} delayMs */
  #schedule(action, delayMs) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }

  /** A page cannot see the server's Ping frames, so it needs its own. @param {boolean} awaitsAnswer */
  #listen(awaitsAnswer) {
    this.#awaitsAnswer = awaitsAnswer;
    if (awaitsAnswer) this.#schedule(() => this.#fail(), this.#limits.answerMs);
    else this.#schedule(() => this.send({ type: 'ping' }), this.#limits.quietMs);
  }

  /** @param {boolean} probed */
  #connect(probed) {
    this.stop();
    this.#probed = probed;
    const socket = this.#options.open();
    socket.onopen = () => socket.send(JSON.stringify({ type: 'hello', token: this.#token, parked: true }));
    socket.onmessage = ({ data }) => this.#receive(data);
    // A close follows every error, but in Node one that nobody listens for ends the process.
    socket.onerror = () => {};
    // Close code 1008 may mean a flood as well as a dead token, so the next hello is left to tell them apart.
    socket.onclose = () => this.#fail();
    this.#socket = socket;
    this.#state = 'connecting';
    this.#schedule(() => this.#fail(), probed ? PROBED_TRY_MS : FIRST_TRY_MS);
  }

  /** @param {string} frame */
  #receive(frame) {
    const message = parse(frame);
    if (!message?.type) return this.#fail();
    if (message.type === 'welcome') this.#state = 'online';
    if (this.online) this.#listen(false);
    this.lastHeard = Date.now();
    this.#options.received(message);
  }

  #fail() {
    const wasOnline = this.online;
    const { retryMs } = this.timing;
    this.stop();
    this.#state = 'waiting';
    // A new socket comes first, since whatever killed this one may have killed the browser's idle HTTP connections too.
    if (wasOnline) this.#schedule(() => this.#connect(false), jittered(retryMs));
    else this.#schedule(() => this.#probe(), jittered(this.#probed ? AFTER_REFUSAL * retryMs : retryMs));
    this.#options.lost();
  }

  /** Firefox delays each WebSocket that follows a failed one, by up to a minute, so none is tried in vain. */
  async #probe() {
    // Probes overlap, so that one that hangs doesn't delay the next, and a slow one still counts.
    this.#schedule(() => this.#probe(), jittered(PROBE_EVERY * this.timing.retryMs));
    if ((await this.#options.probe()) && this.#state === 'waiting') this.#connect(true);
  }
}
