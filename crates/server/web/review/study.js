// What a review adds to a replay: the heat map with its switch, and the way to try the position on show.
/** @import { Table } from '../match/table.js' */
import { t } from '../i18n/messages.js';
import { ownSeat } from '../net/session.js';
import { button, enable, toggle } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { go } from '../ui/router.js';
import { HeatPanel } from './heat-panel.js';
import { movesOf, shootersOf, tryRoute } from './moves.js';

export class Study {
  #isOn;
  /** The seat to follow when both fire at once. */
  #favoured;
  #trial = '';
  #try = button(t('review.try'), () => go(this.#trial));
  #note = h('p', { class: 'muted', role: 'status' });
  #battle;
  #panel;

  /** @param {Table} table @param {string[]} view as the address has it @param {() => void} changed */
  constructor(table, [mode, seat], changed) {
    this.#battle = table.battle;
    this.#isOn = mode === 'heat';
    this.#favoured = seat ? Number(seat === '1') : (ownSeat(table.battle.created) ?? 0);
    this.#panel = new HeatPanel(table, this.#favoured, (favoured) => {
      this.#favoured = favoured;
      changed();
    });
    const heat = toggle(t('review.heat'), '', this.#isOn, (isOn) => {
      this.#isOn = isOn;
      changed();
    });
    this.elements = [h('div', { class: 'study wide' }, heat, this.#try, this.#note), this.#panel.element];
  }

  /** The end of the replay's address. */
  get view() {
    return this.#isOn ? ['heat', this.#favoured] : [];
  }

  get showsHeat() {
    return !this.#panel.element.hidden;
  }

  get isWaiting() {
    return this.#panel.isWaiting;
  }

  /** @param {number} position @param {boolean} stepped whether from the move before */
  show(position, stepped) {
    const moves = movesOf(this.#battle);
    const hasHeat = this.#isOn && shootersOf(moves[position]).length > 0;
    const next = moves.slice(position + 1).find((later) => shootersOf(later).length > 0);
    // A heat map shows the position before its move, and the plain grids show that before the next.
    const move = hasHeat ? moves[position] : next;
    const shooters = move ? shootersOf(move) : [];
    const seat = shooters.length === 1 ? shooters[0] : this.#favoured;
    this.#trial = move ? tryRoute(this.#battle, move.seq, seat) : '';
    enable(this.#try, Boolean(move));
    setText(this.#note, this.#isOn && !hasHeat ? t('review.heat.no_shot') : '');
    this.#panel.element.hidden = !hasHeat;
    if (move && hasHeat) this.#panel.show(move, seat, stepped ? next : undefined);
    else this.#panel.stop();
  }
}
