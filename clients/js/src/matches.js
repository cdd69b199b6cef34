// The matches that a session follows, each with its feed and its view.
/** @import { Event, ServerMessage } from '../../../schemas/protocol.js' */
/** @import { Channel } from './core.js' */
import { Feed } from './core.js';
import { View } from './view.js';

/** The live ones are bounded by the server's caps on playing and on watching. */
const ENDED_KEPT = 8;

/** @typedef {{ feed: Feed, view: View | null, life: AbortController }} Followed */

/**
 * @typedef {object} MatchesListeners
 * @property {(match: string, events: Event[]) => void} told the view has taken these in
 * @property {(match: string, gone: boolean) => void} rewound
 * @property {() => void} changed
 */

export class Matches {
  /** Those that ended go last, in that order. @type {Map<string, Followed>} */
  #followed = new Map();
  #player = '';
  #channel;
  #listeners;

  /** @param {Channel} channel @param {MatchesListeners} listeners */
  constructor(channel, listeners) {
    this.#channel = channel;
    this.#listeners = listeners;
  }

  get ids() {
    return [...this.#followed.keys()];
  }

  get views() {
    return [...this.#followed.values()].flatMap(({ view }) => view ?? []);
  }

  /** @param {string} match */
  has(match) {
    return this.#followed.has(match);
  }

  /** @param {string} match */
  view(match) {
    return this.#followed.get(match)?.view ?? null;
  }

  /** @param {string} match */
  isCurrent(match) {
    return this.#followed.get(match)?.feed.isCurrent ?? false;
  }

  /** The player's own matches announce themselves. @param {ServerMessage} message */
  note(message) {
    if (message.type === 'welcome') this.#player = message.player.id;
    if (message.type !== 'events' || this.has(message.match)) return;
    const [first] = message.events;
    if (first?.kind !== 'created' || !first.players.some(({ id }) => id === this.#player)) return;
    this.#add(message.match).note(message);
  }

  /** Follows a match of the player's that has not announced itself. @param {string} match */
  follow(match) {
    if (!this.has(match)) this.#add(match).catchUp();
  }

  /** Follows any match, and rejects if the server refuses that. @param {string} match */
  async watch(match) {
    if (this.has(match)) return;
    const feed = this.#add(match);
    try {
      await feed.start();
    } catch (error) {
      // It was dropped meanwhile, which the caller finds out for itself.
      if (this.#followed.get(match)?.feed !== feed) return;
      this.drop(match);
      this.#listeners.changed();
      throw error;
    }
  }

  /** @param {string} match */
  drop(match) {
    this.#followed.get(match)?.life.abort();
    this.#followed.delete(match);
  }

  /** Stops following, and keeps the views. */
  close() {
    for (const { life } of this.#followed.values()) life.abort();
  }

  /** @param {string} match */
  #add(match) {
    const life = new AbortController();
    const feed = new Feed(this.#channel, match, life.signal, {
      changed: () => this.#fold(match, followed),
      rewound: (gone) => {
        this.drop(match);
        if (!gone) this.follow(match);
        if (followed.view) this.#listeners.rewound(match, gone);
        this.#listeners.changed();
      },
    });
    /** @type {Followed} */
    const followed = { feed, view: null, life };
    this.#followed.set(match, followed);
    return feed;
  }

  /** @param {string} match @param {Followed} followed */
  #fold(match, followed) {
    const news = followed.feed.events.slice(followed.view?.seq ?? 0);
    if (news.length) {
      const view = (followed.view ??= new View(match, news, this.#player));
      for (const event of news) view.apply(event);
      if (view.ended) this.#retire(match, followed);
      this.#listeners.told(match, news);
    }
    this.#listeners.changed();
  }

  /** @param {string} match @param {Followed} followed */
  #retire(match, followed) {
    this.#followed.delete(match);
    this.#followed.set(match, followed);
    for (const { id } of this.views.filter(({ ended }) => ended).slice(0, -ENDED_KEPT)) this.drop(id);
  }
}
