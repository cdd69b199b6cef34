// One `play` of a bot's. After each change in the session it starts whatever is due and not yet under way.
/** @import { Challenge, ErrorCode } from '../../../schemas/protocol.js' */
/** @import { LayoutChooser, Plan, Score, Strategy } from './bot.js' */
/** @import { Session } from './session.js' */
/** @import { View } from './view.js' */
import { pause, remember } from './core.js';
import { BrokenSealError, isRefusal } from './errors.js';
import { takeTurn } from './turn.js';

/** More untimed moves than this at once would be refused often enough to count as a flood. */
const UNTIMED_TURNS = 4;
/** Before a command is tried again, unless the server asks for longer. */
const REST_MS = 1_000;

/** Refusals of a search or an acceptance that may not hold later. @type {ErrorCode[]} */
const FOR_NOW = ['busy', 'cooldown', 'limit_reached', 'paused', 'rate_limited'];

/** A promise would pass for a yes. @param {unknown} answer */
function verdictOf(answer) {
  if (answer instanceof Promise) throw new TypeError('the function that chooses challenges must not be async');
  return Boolean(answer);
}

export class Outing {
  /** @type {Score} */
  #score = { won: 0, lost: 0, drawn: 0, aborted: 0 };
  /** The ends that have been counted, by their time: a rewound match is told again. @type {Map<string, number>} */
  #counted = new Map();
  /** The matches in which a turn is being taken. @type {Set<string>} */
  #turns = new Set();
  /** What a command is under way for, or was a moment ago. @type {Set<string>} */
  #errands = new Set();
  /** How many ends are still being checked or reported. */
  #reports = 0;
  /** Whether a command that may start a match awaits its reply. */
  #isSeeking = false;
  /** The ids of the tournaments that the plan has entered. @type {Set<string>} */
  #tournaments = new Set();
  #hasEntered = false;
  /** Aborts with the error that ends the outing, or with `null` if none does. */
  #life = new AbortController();
  #began;
  #session;
  #plan;
  #takeTurn;

  /** @param {Session} session @param {Required<Plan>} plan @param {Strategy} strategy @param {LayoutChooser | null} layout */
  constructor(session, plan, strategy, layout) {
    this.#session = session;
    this.#began = session.now();
    this.#plan = plan;
    this.#takeTurn = (/** @type {View} */ view) => takeTurn(session, view, strategy, layout);
  }

  async run() {
    const session = this.#session;
    const life = this.#life;
    const { signal } = this.#plan;
    if (signal?.aborted) return this.#score;
    const over = new Promise((resolve) => life.signal.addEventListener('abort', resolve));
    signal?.addEventListener('abort', () => life.abort(null), { signal: life.signal });
    session.on('events', ({ match }) => this.#guard(() => this.#count(match)));
    this.#guard(() => session.until(() => this.#act()));
    this.#guard(() => this.#enter());
    await over;
    if (life.signal.reason !== null) throw life.signal.reason;
    // An entrant who has gone would forfeit, and keep others waiting first.
    if (session.isOnline && !signal?.aborted) {
      await Promise.allSettled(this.#entered().map(({ tournament }) => session.tournamentLeave(tournament.id)));
    }
    return this.#score;
  }

  #entered() {
    return this.#session.entries.filter(({ tournament }) => this.#tournaments.has(tournament.id));
  }

  async #enter() {
    for (const idOrCode of this.#plan.tournaments) {
      const { tournament } = await this.#session.tournamentJoin(idOrCode);
      if (tournament) this.#tournaments.add(tournament);
    }
    this.#hasEntered = true;
    this.#act();
  }

  /** @param {string} match */
  async #count(match) {
    const view = this.#session.view(match);
    if (!view?.result || !view.ended || this.#counted.get(match) === view.ended.time) return;
    // A restore may make an old match the latest again.
    if (view.ended.time < this.#began) return;
    remember(this.#counted, match, view.ended.time);
    this.#reports++;
    if (view.seals === false) throw new BrokenSealError(match);
    this.#score[view.result]++;
    await this.#plan.onResult(view);
    this.#reports--;
    this.#act();
  }

  #act() {
    if (this.#life.signal.aborted) return;
    const session = this.#session;
    const { queue, challenges, matches, atOnce } = this.#plan;
    const live = session.views.filter((view) => view.seat !== null && !view.ended && view.created.mode !== 'local');
    this.#takeTurns(live);

    const { activity } = session;
    const active = activity?.kind === 'match' ? session.view(activity.match) : undefined;
    // A match that is not yet in view would be left out of the count.
    if (!session.isOnline || !this.#hasEntered || this.#isSeeking || active === null) return;
    const { won, lost, drawn } = this.#score;
    const left = matches - (won + lost + drawn);
    const entered = this.#entered();
    const mayComeMore = queue || challenges || entered.length > 0;
    const isOver = left <= 0 ? !live.some(({ rules }) => rules.timer) : !mayComeMore && !live.length;
    if (isOver && !this.#reports) return this.#life.abort(null);

    // An untimed match from before might take days, and must not use up `matches` meanwhile.
    const room = left - live.filter(({ rules, created }) => rules.timer || created.time >= this.#began).length;

    for (const { tournament, status } of entered) {
      // An arena pauses one who has forfeited.
      if (status !== 'paused' || room <= 0) continue;
      this.#errand(tournament.id, () => session.tournamentJoin(tournament.id), 'wrong_phase', 'forbidden');
    }
    if (room > 0 && live.length < atOnce) this.#seek(active);
    else if (queue && session.isQueued) this.#errand('leave', () => session.queueLeave());
  }

  /** A running clock comes first, and then the longest wait. @param {View[]} live */
  #takeTurns(live) {
    const waitingSince = (/** @type {View} */ view) => view.events[view.seq - 1].time;
    const due = live.filter((view) => view.owed && !this.#turns.has(view.id) && this.#session.isCurrent(view));
    for (const view of due.sort((a, b) => waitingSince(a) - waitingSince(b))) {
      if (!view.rules.timer && this.#turns.size >= UNTIMED_TURNS) continue;
      this.#turns.add(view.id);
      this.#guard(async () => {
        await this.#takeTurn(view);
        this.#turns.delete(view.id);
        this.#act();
      });
    }
  }

  /** @param {View | undefined} active the match that is the player's activity */
  #seek(active) {
    const session = this.#session;
    const { queue, challenges } = this.#plan;
    if (active && !active.ended && !active.rules.timer && (queue || challenges)) {
      this.#errand(`park ${active.id}`, () => session.park(active.id), 'wrong_phase', 'not_found');
    }
    const challenge = this.#nextChallenge(!session.activity || session.activity.kind === 'queue');
    if (challenge) this.#start(challenge.id, () => session.challengeAccept(challenge.id), 'not_found', 'blocked');
    else if (queue && !session.activity && !session.isQueued) this.#start('queue', () => session.queueJoin(queue));
  }

  /** Declines those that the plan rules out, and gives one that can be accepted now. @param {boolean} isFree @returns {Challenge | undefined} */
  #nextChallenge(isFree) {
    const session = this.#session;
    const { challenges: accepts } = this.#plan;
    if (!accepts) return;
    const offers = session.challenges.filter(({ to }) => to.id === session.player.id);
    const wanted = offers.filter((offer) => accepts === true || verdictOf(accepts(offer)));
    for (const { id, from } of offers) {
      // Declining one declines all of that challenger's, so it waits for those that are wanted.
      if (wanted.some((offer) => offer.from.id === from.id)) continue;
      this.#errand(id, () => session.challengeCancel(id), 'not_found');
    }
    return wanted.find(({ id, days }) => !this.#errands.has(id) && (isFree || days));
  }

  /** Sends a command that may start a match, one at a time. @param {string} key @param {() => Promise<unknown>} send @param {...ErrorCode} tolerated */
  #start(key, send, ...tolerated) {
    const sendAlone = async () => {
      this.#isSeeking = true;
      await send().finally(() => (this.#isSeeking = false));
    };
    this.#errand(key, sendAlone, ...tolerated);
  }

  /**
   * Sends a command unless one with that key is under way. The key then rests, since the pushes that show its effect may lag.
   * @param {string} key @param {() => Promise<unknown>} send @param {...ErrorCode} tolerated
   */
  #errand(key, send, ...tolerated) {
    if (this.#errands.has(key)) return;
    this.#errands.add(key);
    this.#guard(async () => {
      let restMs = key === 'queue' ? 0 : REST_MS;
      try {
        await send();
      } catch (error) {
        if (!isRefusal(error, ...FOR_NOW, ...tolerated)) throw error;
        restMs = Math.max(REST_MS, error.retryAfterMs ?? 0);
      }
      this.#act();
      await pause(restMs, this.#life.signal);
      this.#errands.delete(key);
      this.#act();
    });
  }

  /** Any failure ends the outing. @param {() => unknown} work */
  async #guard(work) {
    try {
      await work();
    } catch (error) {
      this.#life.abort(error);
    }
  }
}
