// The replay's heat map: one shooter's view before a move, and what the review makes of the move.
/** @import { Table } from '../match/table.js' */
/** @import { MatchEvent } from '../types.js' */
import { SEATS } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { seatName } from '../match/table.js';
import { choice } from '../ui/controls.js';
import { fill, h, setText } from '../ui/dom.js';
import { gistOf, judgement } from './judgement.js';
import { Lane } from './lane.js';
import { shootersOf } from './moves.js';
import { hasPosition, readAnswer, readPosition } from './source.js';
import { TargetGrid } from './target-grid.js';
import { failureNote, waitingNote } from './waiting.js';

/** Between two requests for positions, however fast the moves go by. */
const REST_MS = 300;

export class HeatPanel {
  /** Whether the move on show lacks its answer. */
  isWaiting = false;
  /** What is on show. An answer for anything else has come too late. @type {{ seq: number, seat: number } | null} */
  #wanted = null;
  #lane = new Lane(REST_MS);
  #slot = h('div');
  #heading = h('h2');
  /** On a phone the findings are out of sight, so their gist is repeated over the grid. */
  #gist = h('p', { 'aria-hidden': 'true' });
  #findings = h('div', { class: 'stack', 'aria-live': 'polite', tabindex: -1 });
  #battle;
  #grids;
  #sides;

  /** @param {Table} table @param {number} favoured the seat to show when both fire @param {(seat: number) => void} favour */
  constructor(table, favoured, favour) {
    /** @type {[number, HTMLElement][]} */
    const names = SEATS.map((seat) => [seat, h('bdi', {}, seatName(table.battle, seat))]);
    this.#battle = table.battle;
    this.#grids = SEATS.map((seat) => new TargetGrid(table, seat));
    this.#sides = choice(t('review.whose'), names, favoured, favour);
    const hint = h('p', { class: 'muted' }, t('review.heat.hint'));
    const card = h('div', { class: 'card stack' }, this.#sides, this.#findings, hint);
    const gist = h('div', { class: 'gist' }, this.#heading, this.#gist);
    this.element = h('div', { class: 'position wide' }, h('div', {}, gist, this.#slot), card);
    table.signal.addEventListener('abort', () => this.stop());
  }

  /** Forgets the move that was wanted. */
  stop() {
    this.#wanted = null;
    this.#lane.clear();
    this.isWaiting = false;
  }

  /** @param {MatchEvent} move @param {number} seat one of its shooters @param {MatchEvent} [ahead] a move to fetch afterwards */
  show(move, seat, ahead) {
    const [{ id }, { seq }, grid] = [this.#battle, move, this.#grids[seat]];
    // The slider names a move once as it is dragged, and again as it is let go.
    if (this.#wanted?.seq === seq && this.#wanted.seat === seat) return;
    this.stop();
    const wanted = (this.#wanted = { seq, seat });
    this.isWaiting = true;
    this.#sides.hidden = shootersOf(move).length < 2;
    setText(this.#heading, t('review.to_move.other', { name: seatName(this.#battle, seat) }));
    if (!this.#slot.contains(grid.element)) fill(this.#slot, grid.element);
    grid.show(seq, null);
    fill(this.#gist);
    fill(this.#findings, waitingNote());
    const retry = () => {
      this.#findings.focus({ preventScroll: true });
      this.stop();
      this.show(move, seat);
    };
    const load = () =>
      readAnswer(id, seq, seat).then(
        (answer) => {
          if (wanted !== this.#wanted) return;
          this.isWaiting = false;
          grid.show(seq, answer);
          fill(this.#gist, gistOf(answer));
          fill(this.#findings, judgement(answer));
          if (ahead) this.#fetchAhead(ahead);
        },
        (error) => wanted === this.#wanted && fill(this.#findings, failureNote(error, retry)),
      );
    if (hasPosition(id, seq)) load();
    else this.#lane.run(load);
  }

  /** Keeps the map from blinking at each step. A failure is met again, and shown, at that move. @param {MatchEvent} move */
  #fetchAhead({ seq }) {
    const { id } = this.#battle;
    if (!hasPosition(id, seq)) this.#lane.run(() => readPosition(id, seq).catch(() => {}));
  }
}
