// What the server says again after each welcome: challenges, entries in tournaments, and the site's state.
/** @import { Challenge, ServerMessage } from '../../../schemas/protocol.js' */

/** About ten times what a server allows by default. */
const KEPT = 1024;

/** @typedef {Extract<ServerMessage, { type: 'tournament' }>} Entry */
/** @typedef {Extract<ServerMessage, { type: 'challenged' | 'challenge_sent' | 'tournament' | 'site' }>} Repeated */
/** @typedef {{ type: 'entry_closed', tournament: Entry['tournament'] }} EntryClosed */

/** @param {Entry} entry */
const isOpen = ({ tournament: { state }, status }) =>
  (state === 'open' || state === 'running') && (status === 'active' || status === 'paused');

/** What a push is about, and the part of it whose change is news. @param {Repeated} push */
function gistOf(push) {
  if (push.type === 'site') return { key: 'site', gist: JSON.stringify([push.announcement ?? null, push.paused]) };
  if (push.type === 'tournament') return { key: push.tournament.id, gist: `${push.tournament.state} ${push.status}` };
  return { key: push.challenge.id, gist: '' };
}

export class Standing {
  /** @type {Map<string, Repeated>} */
  #pushes = new Map();
  /** The keys that this link has not repeated. @type {Set<string>} */
  #doubted = new Set();

  /** @returns {Challenge[]} */
  get challenges() {
    return [...this.#pushes.values()].flatMap((push) => ('challenge' in push ? push.challenge : []));
  }

  /** @returns {Entry[]} */
  get entries() {
    return [...this.#pushes.values()].flatMap((push) => (push.type === 'tournament' && isOpen(push) ? push : []));
  }

  /** @param {string} id a challenge's or a tournament's */
  has(id) {
    return this.#pushes.has(id);
  }

  /** @param {ServerMessage} message @returns {boolean} whether it is news */
  note(message) {
    switch (message.type) {
      case 'welcome':
        this.#doubted = new Set(this.#pushes.keys());
        return true;
      case 'challenge_closed':
        return this.#pushes.delete(message.challenge);
      case 'challenged':
      case 'challenge_sent':
      case 'tournament':
      case 'site':
        return this.#hold(message);
      default:
        return true;
    }
  }

  /** Drops what the link has not repeated. @returns {(ServerMessage | EntryClosed)[]} what was missed during the break */
  sweep() {
    const missed = [...this.#pushes].filter(([key]) => this.#doubted.has(key));
    this.#doubted.clear();
    for (const [key] of missed) this.#pushes.delete(key);
    return missed.flatMap(([, push]) => endOf(push) ?? []);
  }

  /** @param {Repeated} push */
  #hold(push) {
    const { key, gist } = gistOf(push);
    const earlier = this.#pushes.get(key);
    this.#doubted.delete(key);
    this.#pushes.set(key, push);
    if (this.#pushes.size > KEPT) this.#evict();
    return !earlier || gistOf(earlier).gist !== gist;
  }

  #evict() {
    const all = [...this.#pushes];
    const [key] = all.find(([, push]) => push.type === 'tournament' && !isOpen(push)) ?? all[0];
    this.#pushes.delete(key);
  }
}

/** @param {Repeated} push @returns {ServerMessage | EntryClosed | null} */
function endOf(push) {
  if (push.type === 'site') return push.paused || push.announcement ? { type: 'site', paused: false } : null;
  if (push.type === 'tournament') return isOpen(push) ? { type: 'entry_closed', tournament: push.tournament } : null;
  return { type: 'challenge_closed', challenge: push.challenge.id };
}
