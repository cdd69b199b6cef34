// Aiming and firing: the enemy grid's input, the weapons and the Fire button.
/** @import { Tool } from '../game/weapons.js' */
/** @import { MatchEvent } from '../types.js' */
/** @import { SeatedTable } from './table.js' */
/** @import { Waters } from './waters.js' */
import { icon } from '../art/icons.js';
import { targetArt } from '../art/marks.js';
import { Aim } from '../game/aim.js';
import { firesInVolleys } from '../game/battle.js';
import { TOOLS, TOOL_KEYS, areaOf } from '../game/weapons.js';
import { count } from '../game/words.js';
import { send } from '../net/socket.js';
import { button, enable, primary } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { announce, showError, toast } from '../ui/notices.js';
import { from, isLocal } from './table.js';

export class Gunnery {
  /** The step of the move on its way to the server. A reply may come before the move's events do. @type {number | null} */
  #sentStep = null;
  /** @type {string | null} */
  #pointed = null;
  #hint = h('p', { class: 'muted' });
  #trigger = primary('Fire', () => this.#fire());
  #weapons = new Map(TOOL_KEYS.map((tool) => [tool, this.#weaponButton(tool)]));

  /** @param {SeatedTable} table @param {Waters} target */
  constructor(table, target) {
    const { rules } = table.battle;
    const { advanced } = rules;
    this.table = table;
    this.target = target;
    this.aim = new Aim(table.battle, table.seat);
    this.element = h(
      'div',
      { class: 'gunnery', hidden: !advanced && !firesInVolleys(rules) },
      advanced && h('div', { class: 'weapons', role: 'group', 'aria-label': 'Weapons' }, [...this.#weapons.values()]),
      h('div', { class: 'trigger' }, this.#hint, this.#trigger),
    );
    target.board.onPick = (at) => this.#pick(at);
    target.board.onPoint = (at) => {
      this.#pointed = at;
      this.#highlight();
    };
    target.element.addEventListener('keydown', (event) => {
      if (event.key.toLowerCase() === 'f' && !event.ctrlKey && !event.metaKey && !event.altKey) this.#trigger.click();
    });
  }

  get #step() {
    return this.table.battle.next?.seats[this.table.seat].step ?? 0;
  }

  get #mayAim() {
    const { battle } = this.table;
    const handingOver = isLocal(battle) && Boolean(battle.rules.timer) && battle.deadline === null;
    return this.aim.due > 0 && this.#sentStep !== this.#step && !handingOver;
  }

  /** @param {MatchEvent} [event] */
  update(event) {
    if (event?.kind === 'scanned' && event.seat === this.table.seat) this.aim.choose('cannon');
    if (event?.kind === 'fired' || event?.kind === 'timed_out' || this.aim.due === 0) this.aim.clear();
    this.#render();
  }

  /** @param {Tool} tool */
  #weaponButton(tool) {
    const { name, fuel } = TOOLS[tool];
    const choose = () => {
      this.aim.choose(tool);
      this.#render();
    };
    return button([icon(tool), h('span', {}, name), h('small', {}, fuel ? `${fuel} fuel` : 'free')], choose, {
      class: 'weapon',
    });
  }

  /** @param {string} at */
  #pick(at) {
    if (!this.#mayAim) return;
    const { aim } = this;
    // A lone cannon shot goes at once. Anything dearer shows its area first, since a finger cannot hover.
    const atOnce = !firesInVolleys(this.table.battle.rules) && aim.tool === 'cannon';
    if (atOnce) aim.clear();
    const refusal = aim.toggle(at);
    if (refusal) return toast(refusal);
    if (atOnce) return void this.#fire().catch(showError);
    this.#render();
    announce(this.#hint.textContent ?? '');
  }

  async #fire() {
    const { aim, table } = this;
    const move = { ...from(table), step: this.#step };
    this.#sentStep = move.step;
    this.#render();
    try {
      await send(aim.sweep ? { type: 'radar', ...move, at: aim.sweep } : { type: 'fire', ...move, shots: aim.picks });
    } catch (error) {
      this.#sentStep = null;
      this.#render();
      throw error;
    }
  }

  /** @returns {{ at: string, weapon: Tool }[]} */
  get #targets() {
    const { aim, table } = this;
    return [
      ...table.battle.sides[table.seat].locked,
      ...aim.picks,
      ...(aim.sweep ? [{ at: aim.sweep, weapon: aim.tool }] : []),
    ];
  }

  #render() {
    const { aim, target } = this;
    const mayAim = this.#mayAim;
    for (const [tool, control] of this.#weapons) {
      enable(control, mayAim && aim.affords(tool));
      control.setAttribute('aria-pressed', String(tool === aim.tool));
    }
    enable(this.#trigger, mayAim && aim.complete);
    setText(this.#trigger, aim.tool === 'radar' ? 'Sweep' : 'Fire');
    setText(this.#hint, this.#advice());
    target.element.classList.toggle('armed', mayAim);
    target.sights = this.#targets.map(({ at, weapon }) => ({
      key: `${weapon} ${at}`,
      at,
      layer: 'sights',
      art: () => targetArt(weapon),
    }));
    target.redraw(false);
    this.#highlight();
  }

  #advice() {
    const { aim } = this;
    const fuel = this.table.battle.rules.advanced ? `Fuel ${aim.fuel}` : '';
    const picking = aim.tool === 'cannon' && firesInVolleys(this.table.battle.rules);
    const hint = picking ? `${aim.picks.length} of ${count(aim.due, 'target')} picked.` : TOOLS[aim.tool].hint;
    return [fuel, aim.due > 0 && hint].filter(Boolean).join(' · ');
  }

  #highlight() {
    const hovered = this.#mayAim && this.#pointed ? [{ at: this.#pointed, weapon: this.aim.tool }] : [];
    const { grid } = this.table.battle.rules;
    this.target.board.highlight([...this.#targets, ...hovered].flatMap(({ at, weapon }) => areaOf(weapon, at, grid)));
  }
}
