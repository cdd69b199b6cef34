// A player's state on the server, kept true across breaks, and the sending of commands against it.
/** @import * as Wire from '../../../schemas/protocol.js' */
/** @import { Api } from './api.js' */
/** @import { SessionOptions, Update } from './session.js' */
/** @import { Situation } from './traces.js' */
import { Channel, Emitter, isMove, isTransient } from './core.js';
import { LinkError, RefusedError, askedWaitMs, errorOf, mayPass } from './errors.js';
import { Matches } from './matches.js';
import { platform } from './platform.js';
import { Standing } from './standing.js';
import { QUEUE_MODES, replyFromTraces } from './traces.js';

/** The server may drop an old socket's ticket just after it has welcomed the new one. */
const LATE_DROP_MS = 2_000;
const OPENING_RETRIES = 3;

export class Connection {
  /** @type {Emitter<Update>} */
  updates = new Emitter();
  /** Fires after anything that a waiter may care about. @type {Emitter} */
  changed = new Emitter();
  standing = new Standing();
  /** @type {Wire.Player | null} */
  player = null;
  /** @type {Wire.Activity | null} */
  activity = null;
  /** The search to take up again after a break. @type {Wire.Command | null} */
  ticket = null;
  /** Why the session is over, once it is. @type {Error | null} */
  failure = null;

  #life = new AbortController();
  /** The latest link whose opening pushes have all come, and the latest on which nothing is left to ask. */
  #greeted = 0;
  #settled = 0;
  #welcomedAt = 0;
  /** When the ticket was asked for, in the server's time. */
  #queuedAt = 0;
  /** Counts the times that something has become the activity which ends a search. */
  #engagements = 0;
  /** As the last welcome gave it. @type {string | null | undefined} */
  #lastMatch;
  #isDown = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #giveUp;
  #giveUpMs;
  #api;

  /** @param {Api} api @param {Required<SessionOptions>} options */
  constructor(api, { giveUpMs, ...timing }) {
    this.#api = api;
    this.#giveUpMs = giveUpMs;
    this.channel = new Channel({ server: api.server, open: platform.openSocket, refuse: errorOf, timing });
    this.matches = new Matches(this.channel, {
      told: (match, events) => this.updates.emit({ type: 'events', match, events }),
      rewound: (match, gone) => this.updates.emit({ type: 'rewound', match, gone }),
      changed: () => this.changed.emit(),
    });
    const { signal } = this.#life;
    this.channel.pushed.listen((message) => this.#note(message), signal);
    this.channel.down.listen((down) => down && this.#lost(), signal);
    this.channel.turnedAway.listen((fault) => {
      if (!this.player || !isTransient(fault)) this.close(new RefusedError(fault));
    }, signal);
  }

  /** Whether the link is up, and all that follows its welcome has come. */
  get isGreeted() {
    return this.channel.link.online && this.#greeted === this.channel.links;
  }

  /** Whether also the matches that did not announce themselves are known, and the search has been taken up again. */
  get isSettled() {
    return this.isGreeted && this.#settled === this.channel.links;
  }

  /** @template Result @param {() => Result} check */
  until(check) {
    return this.changed.until(() => {
      if (this.failure) throw this.failure;
      return check();
    });
  }

  /** @param {Error} failure */
  close(failure) {
    if (this.failure) return;
    this.failure = failure;
    clearTimeout(this.#giveUp);
    this.#life.abort();
    this.matches.close();
    this.channel.stop(failure);
    this.updates.emit({ type: 'closed', error: failure });
    this.changed.emit();
  }

  /** @param {Wire.Command} command @returns {Promise<Wire.Reply>} */
  async send(command) {
    if (isMove(command)) return this.channel.send(command);
    // It leaves no trace, and is not worth saying twice.
    if (command.type === 'say') return this.channel.sendOnce(command);
    if (command.type === 'queue_leave') this.ticket = null;
    await this.until(() => this.isSettled);
    const [engagements, sentAt] = [this.#engagements, this.channel.now()];
    const reply = await this.#deliver(command);
    if (command.type === 'queue_join' && engagements === this.#engagements) {
      this.ticket = command;
      this.#queuedAt = sentAt;
    }
    if (command.type === 'queue_leave') this.ticket = null;
    if (reply.match) this.matches.follow(reply.match);
    return reply;
  }

  /** @param {Wire.Command} command */
  async #deliver(command) {
    const needsRooms = command.type === 'room_create' && command.days;
    const before = this.#situation(needsRooms ? (await this.#list()).rooms : []);
    return this.channel.send(command, async () => replyFromTraces(command, before, await this.#survey()));
  }

  /** @param {Wire.Room[]} rooms @returns {Situation} */
  #situation(rooms) {
    return { activity: this.activity, views: this.matches.views, challenges: this.standing.challenges, rooms };
  }

  /** How things stand now, with every live match of the player's caught up with. */
  async #survey() {
    await this.until(() => this.isGreeted);
    const { matches, rooms } = await this.#list();
    // While reads are being shed, the server doesn't announce parked matches.
    for (const { id } of matches) this.matches.follow(id);
    await this.until(() => this.isGreeted && this.matches.ids.every((id) => this.matches.view(id)));
    return this.#situation(rooms);
  }

  /** Once the session is open, it asks for as long as the server is away or busy. */
  async #list() {
    for (let failures = 0; ; failures++) {
      await this.channel.untilOnline();
      try {
        return await this.#api.ownMatches();
      } catch (error) {
        if (!mayPass(error) || (this.#settled === 0 && failures === OPENING_RETRIES)) throw error;
        await this.channel.backOff({ retry_after_ms: askedWaitMs(error) }, failures, this.#life.signal);
      }
    }
  }

  /** @param {Wire.ServerMessage} message */
  #note(message) {
    this.matches.note(message);
    const isNews = this.standing.note(message);
    if (message.type === 'welcome') this.#welcomed(message);
    else if (message.type === 'activity') this.#activityChanged(message.activity);
    else if (message.type === 'renamed') this.player &&= { ...this.player, name: message.name };
    if (isNews && !['welcome', 'events'].includes(message.type)) this.updates.emit(/** @type {Update} */ (message));
    this.changed.emit();
  }

  /** @param {Wire.Welcome} welcome */
  #welcomed({ player, activity, last_match: lastMatch = null }) {
    const hasChanged = JSON.stringify(activity) !== JSON.stringify(this.activity);
    // It may have begun and ended during the break.
    if (lastMatch && this.#lastMatch !== undefined && lastMatch !== this.#lastMatch) this.matches.follow(lastMatch);
    this.#lastMatch = lastMatch;
    this.#welcomedAt = Date.now();
    this.player = player;
    this.#setActivity(activity);
    clearTimeout(this.#giveUp);
    if (this.#isDown) this.updates.emit({ type: 'reconnected' });
    if (this.#isDown && hasChanged) this.updates.emit({ type: 'activity', activity });
    this.#isDown = false;
    this.#settle().catch((error) => this.close(error));
  }

  async #settle() {
    const { channel } = this;
    const link = channel.links;
    // All that follows a welcome comes before the first reply, even a refusal.
    await channel.exchange({ type: 'ping' });
    if (!channel.link.online || link !== channel.links) return;
    this.#greeted = link;
    for (const missed of this.standing.sweep()) this.updates.emit(/** @type {Update} */ (missed));
    this.changed.emit();

    const { views } = await this.#survey();
    if (link !== channel.links) return;
    const found = views.filter(({ created, result }) => result && QUEUE_MODES.includes(created.mode));
    if (found.some(({ created }) => created.time >= this.#queuedAt)) this.ticket = null;
    await this.#renewTicket();
    this.#settled = Math.max(this.#settled, link);
    this.changed.emit();
  }

  async #renewTicket() {
    const { ticket, channel } = this;
    const link = channel.links;
    for (let refusals = 0; ticket && this.ticket === ticket && this.activity?.kind !== 'queue'; refusals++) {
      const { fault } = await channel.exchange(ticket);
      // The next link will see to it.
      if (!fault || !channel.link.online) return;
      if (!isTransient(fault)) {
        if (fault.code === 'busy' && this.activity) return;
        this.ticket = null;
        return this.updates.emit({ type: 'ticket_lost', error: new RefusedError(fault) });
      }
      await channel.backOff(fault, refusals, this.#life.signal);
      if (link !== channel.links) return;
    }
  }

  /** @param {Wire.Activity | null} activity */
  #activityChanged(activity) {
    const hasLeftQueue = this.activity?.kind === 'queue' && !activity;
    this.#setActivity(activity);
    if (!hasLeftQueue) return;
    if (Date.now() - this.#welcomedAt > LATE_DROP_MS) this.ticket = null;
    else if (this.isSettled) this.#renewTicket().then(() => this.changed.emit());
  }

  /** @param {Wire.Activity | null} activity */
  #setActivity(activity) {
    this.activity = activity;
    if (!activity || activity.kind === 'queue' || (activity.kind === 'room' && activity.days)) return;
    this.ticket = null;
    this.#engagements++;
  }

  #lost() {
    const { server } = this.#api;
    if (!this.player) return this.close(new LinkError(`${server} took no WebSocket`));
    if (this.#isDown) return;
    this.#isDown = true;
    const giveUp = () => this.close(new LinkError(`${server} has been out of reach for ${this.#giveUpMs} ms`));
    if (this.#giveUpMs !== Infinity) this.#giveUp = setTimeout(giveUp, this.#giveUpMs);
    this.updates.emit({ type: 'disconnected' });
    this.changed.emit();
  }
}
