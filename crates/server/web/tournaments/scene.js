// A tournament as one viewer has it, kept up to date.
/** @import { EntryStatus, Standing, TournamentView } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { entries, entriesChanged } from '../net/entries.js';
import { poll } from '../net/poll.js';
import { refusedWith } from '../net/refusal.js';
import { ownRole, roleChanged } from '../net/role.js';
import { session } from '../net/session.js';
import { refresh } from '../ui/router.js';
import { settle } from '../ui/settle.js';
import { hasEnded, readTournament } from './parts.js';

const READ_EVERY_MS = 3_000;
const PAGE_ROWS = '20';

/** @param {string} id @param {string | null} [cursor] */
export const readPage = (id, cursor = null) => readTournament(id, { cursor, limit: PAGE_ROWS });

export class Scene {
  /** @type {Emitter} */
  changed = new Emitter();
  /** The first page of the standings as last read, for the podium. @type {Standing[]} */
  leaders;
  /** Whether the organiser has asked for a Remove button in each row. */
  isRemoving = false;
  /** The part of a large bracket that the viewer chose. Until then it follows the play. @type {number | null} */
  part = null;
  /** The cursors that led to the page on screen. Only that page is read again. @type {string[]} */
  #cursors = [];
  #reads = 0;
  #shownRead = 0;

  /** @param {TournamentView} view its first page @param {AbortSignal} signal */
  constructor(view, signal) {
    this.view = view;
    this.leaders = view.standings;
    this.signal = signal;
    let isFresh = true;
    const readNow = poll(READ_EVERY_MS, signal, async () => {
      if (!isFresh && !this.#isSettled) await this.#read();
    });
    isFresh = false;
    entriesChanged.listen(() => {
      this.changed.emit();
      readNow();
    }, signal);
    for (const source of [session.changed, roleChanged]) source.listen(() => this.changed.emit(), signal);
  }

  get #isSettled() {
    return hasEnded(this.view.tournament) && this.view.matches.every(({ ended }) => ended);
  }

  /** A push is newer than a read. @returns {EntryStatus | null} */
  get status() {
    return entries.get(this.view.tournament.id)?.status ?? this.view.you?.status ?? null;
  }

  get mayRun() {
    const { organiser } = this.view.tournament;
    return Boolean(ownRole() || (organiser && organiser.id === session.player?.id));
  }

  get isOnFirstPage() {
    return this.#cursors.length === 0;
  }

  async turnPage(/** @type {1 | -1} */ step) {
    const { next } = this.view;
    if (step > 0 && !next) return;
    await this.#read(step > 0 && next ? [...this.#cursors, next] : this.#cursors.slice(0, -1));
  }

  /** Wraps an action so that what it did is shown at once. @param {() => unknown} action */
  act = (action) => async () => {
    await action();
    // The action has worked, and the next poll makes up for a read that fails.
    await this.#read().catch(() => this.changed.emit());
    if (!this.signal.aborted) settle();
  };

  /** @param {string[]} [turnTo] the cursors of another page @returns {Promise<void>} */
  async #read(turnTo) {
    const cursors = turnTo ?? this.#cursors;
    const read = ++this.#reads;
    const view = await readPage(this.view.tournament.id, cursors.at(-1)).catch((error) => {
      // An arena that nobody joined leaves no trace.
      if (refusedWith(error, 'not_found') && !this.signal.aborted) refresh();
      throw error;
    });
    const isStale = !turnTo && (cursors !== this.#cursors || read < this.#shownRead);
    if (isStale || this.signal.aborted) return;
    const hasJustEnded = hasEnded(view.tournament) && !hasEnded(this.view.tournament);
    // The podium is on the first page, and a later one may have emptied.
    if (cursors.length && (hasJustEnded || !view.standings.length)) return this.#read([]);
    this.#shownRead = read;
    this.#cursors = cursors;
    this.view = view;
    if (!cursors.length) this.leaders = view.standings;
    this.changed.emit();
  }
}
