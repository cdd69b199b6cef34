/** @import * as Wire from '../../../schemas/protocol.js' */
/** @import { Api } from './api.js' */
/** @import { SessionOptions } from './session.js' */
/** @import { Result, View } from './view.js' */
import { withDefaults } from './options.js';
import { Outing } from './outing.js';
import { Session } from './session.js';

/**
 * As many shots as `view.shots`, or a radar sweep. A square alone is a cannon shot, and one shot needs no list.
 * @typedef {string | Wire.Shot | (string | Wire.Shot)[] | { radar: string }} Move
 */
/** @typedef {(view: View) => Move | Promise<Move>} Strategy */
/** @typedef {(view: View) => Wire.Layout | undefined | Promise<Wire.Layout | undefined>} LayoutChooser `undefined` takes a random one */
/** @typedef {Record<Result, number>} Score */

/**
 * @typedef {object} BotOptions
 * @property {LayoutChooser | null} [layout] without it the server draws a legal one, defenses included
 * @property {SessionOptions} [session]
 */

/**
 * @typedef {object} Plan
 * @property {Wire.QueueJoin | null} [queue] the search to make whenever the bot is free, such as `{ ruleset: 'classic', house: true }`
 * @property {boolean | ((challenge: Wire.Challenge) => boolean)} [challenges] which to accept. A function's others are declined
 * @property {string[]} [tournaments] the ids or codes of those to enter
 * @property {number} [matches] how many to play; no limit by default
 * @property {number} [atOnce] how many live matches it may have before it seeks no more; 10 by default
 * @property {(view: View) => unknown} [onResult] is called at each match's end, and awaited
 * @property {AbortSignal | null} [signal] stops it at once. Its matches wait for the next `play`, or time out
 */

/** @type {Required<BotOptions>} */
const OPTIONS = { layout: null, session: {} };

/** @type {Required<Plan>} */
const PLAN = {
  queue: null,
  challenges: false,
  tournaments: [],
  matches: Infinity,
  atOnce: 10,
  onResult() {},
  signal: null,
};

/** Plays a player's matches with one function from a view to a move. */
export class Bot {
  #api;
  #strategy;
  #options;

  /** @param {Api} api one that has a token @param {Strategy} strategy @param {BotOptions} [options] */
  constructor(api, strategy, options = {}) {
    if (typeof strategy !== 'function') throw new TypeError('the strategy must be a function from a view to a move');
    this.#api = api;
    this.#strategy = strategy;
    this.#options = withDefaults(options, OPTIONS);
  }

  /**
   * Plays the matches under way, and those that the plan finds. It resolves when enough have ended, or no more can come.
   * @param {Plan} [plan] @returns {Promise<Score>}
   */
  async play(plan = {}) {
    const whole = withDefaults(plan, PLAN);
    if (typeof whole.queue !== 'object') throw new TypeError("queue must be an object, such as { ruleset: 'classic' }");
    if (!Array.isArray(whole.tournaments)) throw new TypeError('tournaments must be a list of ids or codes');
    const session = await Session.open(this.#api, this.#options.session);
    try {
      return await new Outing(session, whole, this.#strategy, this.#options.layout).run();
    } finally {
      session.close();
    }
  }
}
