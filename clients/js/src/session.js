/** @import * as Wire from '../../../schemas/protocol.js' */
/** @import { Api } from './api.js' */
/** @import { RefusedError } from './errors.js' */
/** @import { EntryClosed } from './standing.js' */
/** @import { View } from './view.js' */
import { Connection } from './connection.js';
import { LinkError, RewoundError } from './errors.js';
import { withDefaults } from './options.js';

/**
 * @typedef {object} SessionOptions
 * @property {number} [quietMs] how long the server may say nothing before it is pinged; 5 s
 * @property {number} [answerMs] how long it may take to answer before the link is given up; 5 s
 * @property {number} [retryMs] the first wait before reconnecting or resending, by which later ones are measured; 300 ms
 * @property {number} [giveUpMs] how long the server may be away before the session closes; for ever
 */

const DEFAULTS = { quietMs: 5_000, answerMs: 5_000, retryMs: 300, giveUpMs: Infinity };

/**
 * The server's pushes, with each event given once and in order, and what the session has to say itself.
 * @typedef {Exclude<Wire.ServerMessage, { type: 'welcome' | 'ok' | 'error' }>
 *   | { type: 'disconnected' }
 *   | { type: 'reconnected' }
 *   | { type: 'rewound', match: string, gone: boolean }
 *   | { type: 'ticket_lost', error: RefusedError }
 *   | EntryClosed
 *   | { type: 'closed', error: Error }} Update
 */

/** @typedef {Exclude<Wire.Command, { type: 'hello' | 'watch' | 'unwatch' }>} Sendable */

/** A player's socket. It reconnects, catches up, and resends a command only if it was lost. */
export class Session {
  #connection;

  /** Use `Session.open`. @private @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** Makes one attempt, and resolves with the player's live matches in view. @param {Api} api @param {SessionOptions} [options] */
  static async open(api, options = {}) {
    if (!api.token) throw new TypeError('the Api has no token: sign in first, or give it a key');
    const connection = new Connection(api, withDefaults(options, DEFAULTS));
    connection.channel.start(api.token);
    await connection.until(() => connection.isSettled);
    return new Session(connection);
  }

  /** Closes the socket. Whatever waits on the session fails with a `LinkError`. Matches go on. */
  close() {
    this.#connection.close(new LinkError('the session is closed'));
  }

  get player() {
    return /** @type {Wire.Player} */ (this.#connection.player);
  }

  get activity() {
    return this.#connection.activity;
  }

  /** Whether the link is up and has been caught up with. */
  get isOnline() {
    return this.#connection.isSettled;
  }

  /** Whether the player has a place in a queue, or will take it again after this break. */
  get isQueued() {
    return this.#connection.ticket !== null || this.activity?.kind === 'queue';
  }

  /** The standing challenges, to the player and from them. */
  get challenges() {
    return this.#connection.standing.challenges;
  }

  /** The tournaments that the player is active or paused in. */
  get entries() {
    return this.#connection.standing.entries;
  }

  /** The player's live matches, parked ones too, those that are watched, and the last 8 to end. */
  get views() {
    return this.#connection.matches.views;
  }

  /** @param {string} match */
  view(match) {
    return this.#connection.matches.view(match);
  }

  /** Whether the view is still the match's, and has all the events that the server has spoken of. @param {View} view */
  isCurrent(view) {
    const { isGreeted, matches } = this.#connection;
    return isGreeted && matches.view(view.id) === view && matches.isCurrent(view.id);
  }

  /** The server's time, to compare with a deadline. */
  now() {
    return this.#connection.channel.now();
  }

  /**
   * @template {Update['type']} Type
   * @param {Type} type @param {(update: Extract<Update, { type: Type }>) => void} listener
   * @returns {() => void} ends the listening
   */
  on(type, listener) {
    return this.#connection.updates.listen((update) => {
      try {
        if (update.type === type) listener(/** @type {Extract<Update, { type: Type }>} */ (update));
      } catch (error) {
        // It is reported as uncaught, without leaving the session halfway through a message.
        queueMicrotask(() => {
          throw error;
        });
      }
    });
  }

  /**
   * Resolves with the first truthy result of `check`, which is called now and after each change. It rejects once the session is closed.
   * @template Result @param {() => Result} check
   */
  until(check) {
    return this.#connection.until(check);
  }

  /** Waits until the player's activity is a live match. */
  nextMatch() {
    return this.until(() => {
      const view = this.activity?.kind === 'match' && this.view(this.activity.match);
      return view && !view.ended && this.isCurrent(view) && view;
    });
  }

  /** Waits until the player owes something in that match, or it has ended. A `RewoundError` says that it is gone. @param {string} match */
  nextMove(match) {
    return this.#untilViewed(match, (view) => view.owed !== null || view.ended !== null);
  }

  /** Sends a command, however long the server is away. A match that its reply names or changes is then in view. @param {Sendable} command */
  async send(command) {
    const { channel, matches, standing } = this.#connection;
    const reply = await this.#connection.send(command);
    const link = channel.links;
    const { seq, tournament } = reply;
    const match = reply.match ?? (seq && 'match' in command ? command.match : null);
    // What was to follow the reply may be lost with its link.
    await this.until(() => {
      if (command.type === 'tournament_join' && tournament) return standing.has(tournament) || link !== channel.links;
      if (!match || !matches.has(match)) return true;
      const view = this.view(match);
      return view && (view.seq >= (seq ?? 0) || (link !== channel.links && this.isCurrent(view)));
    });
    return reply;
  }

  /** Follows any match. @param {string} match */
  async watch(match) {
    const id = match.toLowerCase();
    await this.#connection.matches.watch(id);
    return this.#untilViewed(id, () => true);
  }

  /** Stops following a match, unless it is a live one of the player's. @param {string} match */
  async unwatch(match) {
    const view = this.view(match);
    if (view && view.seat !== null && !view.ended) return;
    this.#connection.matches.drop(match);
    this.#connection.changed.emit();
    await this.#connection.send({ type: 'unwatch', match });
  }

  /** Seals the layout, or a random one. @param {View} view @param {Wire.Layout} [layout] @param {Wire.Seat} [seat] in pass-and-play */
  ready(view, layout, seat) {
    return this.#move(view, { type: 'ready', match: view.id, layout, seat });
  }

  /** @param {View} view @param {(string | Wire.Shot)[]} shots a square alone is a cannon shot @param {Wire.Seat} [seat] in pass-and-play */
  async fire(view, shots, seat) {
    const aimed = shots.map((shot) => (typeof shot === 'string' ? { at: shot } : shot));
    return this.#move(view, { type: 'fire', match: view.id, step: stepOf(view, seat), shots: aimed, seat });
  }

  /** @param {View} view @param {string} at @param {Wire.Seat} [seat] in pass-and-play */
  radar(view, at, seat) {
    return this.#move(view, { type: 'radar', match: view.id, step: stepOf(view, seat), at, seat });
  }

  /** @param {string} match @param {Omit<Wire.Resign, 'match'>} [options] */
  resign(match, options) {
    return this.send({ ...options, type: 'resign', match });
  }

  /** Wins an abandoned untimed battle. @param {string} match @param {Wire.Seat} [seat] */
  claim(match, seat) {
    return this.send({ type: 'claim', match, seat });
  }

  /** Starts a seat's clock in pass-and-play. @param {string} match @param {Wire.Seat} seat */
  takeSeat(match, seat) {
    return this.send({ type: 'take_seat', match, seat });
  }

  /** Sets an untimed match aside, so that the player is free for another. @param {string} match */
  park(match) {
    return this.send({ type: 'park', match });
  }

  /** Offers or accepts. @param {string} match */
  rematch(match) {
    return this.send({ type: 'rematch', match });
  }

  /** @param {string} match */
  rematchCancel(match) {
    return this.send({ type: 'rematch_cancel', match });
  }

  /** It is never resent, so a break gives a `LinkError`. @param {string} match @param {Wire.Phrase} phrase */
  say(match, phrase) {
    return this.send({ type: 'say', match, phrase });
  }

  /** The place is taken again after a break. @param {Wire.QueueJoin} terms */
  queueJoin(terms) {
    return this.send({ ...terms, type: 'queue_join' });
  }

  queueLeave() {
    return this.send({ type: 'queue_leave' });
  }

  /** @param {Wire.RoomCreate} [terms] */
  roomCreate(terms) {
    return this.send({ ...terms, type: 'room_create' });
  }

  /** @param {string} code */
  roomJoin(code) {
    return this.send({ type: 'room_join', code });
  }

  /** @param {string} [code] */
  roomCancel(code) {
    return this.send({ type: 'room_cancel', code });
  }

  /** @param {string} playerId @param {Omit<Wire.ChallengePlayer, 'player'>} [terms] */
  challenge(playerId, terms) {
    return this.send({ ...terms, type: 'challenge', player: playerId });
  }

  /** @param {string} challenge */
  challengeAccept(challenge) {
    return this.send({ type: 'challenge_accept', challenge });
  }

  /** Withdraws or declines. @param {string} challenge */
  challengeCancel(challenge) {
    return this.send({ type: 'challenge_cancel', challenge });
  }

  /** @param {string} idOrCode */
  tournamentJoin(idOrCode) {
    return this.send({ type: 'tournament_join', tournament: idOrCode });
  }

  /** @param {string} idOrCode */
  tournamentLeave(idOrCode) {
    return this.send({ type: 'tournament_leave', tournament: idOrCode });
  }

  /** Plays the computer. @param {Wire.BotStart} terms */
  botStart(terms) {
    return this.send({ ...terms, type: 'bot_start' });
  }

  /** Starts pass-and-play. @param {Wire.LocalStart} [terms] */
  localStart(terms) {
    return this.send({ ...terms, type: 'local_start' });
  }

  /** @param {number} stage */
  campaignStart(stage) {
    return this.send({ type: 'campaign_start', stage });
  }

  /** @param {Wire.DailyStart} [terms] */
  dailyStart(terms) {
    return this.send({ ...terms, type: 'daily_start' });
  }

  ping() {
    return this.send({ type: 'ping' });
  }

  /** @param {View} view that the move was chosen from @param {Sendable} command */
  async #move(view, command) {
    await this.until(() => this.view(view.id) !== view || this.isCurrent(view));
    if (this.view(view.id) !== view) throw new RewoundError(!this.#connection.matches.has(view.id));
    return this.send(command);
  }

  /** @param {string} match @param {(view: View) => boolean} isWanted */
  #untilViewed(match, isWanted) {
    return this.until(() => {
      if (!this.#connection.matches.has(match)) throw new RewoundError(true);
      const view = this.view(match);
      return view && this.isCurrent(view) && isWanted(view) && view;
    });
  }
}

/** The `step` that is due next. Whether it is that seat's turn is for the server to say. @param {View} view @param {Wire.Seat} [seat] */
function stepOf(view, seat) {
  const latest = view.events.findLast((event) => 'next' in event && event.next);
  return (latest && 'next' in latest && latest.next?.seats[seat ?? view.seat ?? 0].step) || 0;
}
