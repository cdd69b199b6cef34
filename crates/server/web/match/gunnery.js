// Aiming and firing: the enemy grid's input, the weapons and the Fire button.
/** @import { Tool } from '../client/weapons.js' */
/** @import { MatchEvent } from '../types.js' */
/** @import { SeatedTable } from './table.js' */
/** @import { Waters } from './waters.js' */
import { icon } from '../art/icons.js';
import { targetArt } from '../art/marks.js';
import { firesInVolleys } from '../client/battle.js';
import { TOOLS, TOOL_KEYS, areaOf } from '../client/weapons.js';
import { Aim } from '../game/aim.js';
import { t } from '../i18n/messages.js';
import { linkDown, send } from '../net/socket.js';
import { tab } from '../net/storage.js';
import { button, enable, primary } from '../ui/controls.js';
import { h, setText } from '../ui/dom.js';
import { isShortcut } from '../ui/keys.js';
import { announce, showError, toast } from '../ui/notices.js';
import { settle } from '../ui/settle.js';
import { from, isLocal } from './table.js';

/** Drops the targets that were kept for a reload. */
export const forgetAim = () => tab.save('aim', null);

export class Gunnery {
  /** The step of the move on its way to the server. A reply may come before the move's events do. @type {number | null} */
  #sentStep = null;
  #awaitsReply = false;
  /** @type {string | null} */
  #pointed = null;
  #hint = h('p', { class: 'muted' });
  #trigger = primary('', () => this.#fire());
  #weapons = new Map(TOOL_KEYS.map((tool) => [tool, this.#weaponButton(tool)]));

  /** @param {SeatedTable} table @param {Waters} target */
  constructor(table, target) {
    const { rules } = table.battle;
    const { advanced } = rules;
    this.table = table;
    this.target = target;
    this.aim = new Aim(table.battle, table.seat);
    this.#restoreAim();
    this.element = h(
      'div',
      { class: 'gunnery', hidden: !advanced && !firesInVolleys(rules) },
      advanced &&
        h('div', { class: 'weapons', role: 'group', 'aria-label': t('weapons.title') }, [...this.#weapons.values()]),
      h('div', { class: 'trigger' }, this.#hint, this.#trigger),
    );
    target.board.onPick = (at) => this.#pick(at);
    target.board.onPoint = (at) => {
      this.#pointed = at;
      this.#highlight();
    };
    target.element.addEventListener('keydown', (event) => {
      if (isShortcut(event, 'f') && !event.repeat) this.#trigger.click();
    });
    // A restore may have undone a move whose reply came and whose event never did.
    linkDown.listen((down) => down || this.#awaitsReply || this.#unlock(), table.signal);
  }

  get #step() {
    return this.table.battle.next?.seats[this.table.seat].step ?? 0;
  }

  /** Names the move that is being aimed. */
  get #move() {
    return `${this.table.battle.id}/${this.table.seat}/${this.#step}`;
  }

  /** Picks up the targets that a reload interrupted. */
  #restoreAim() {
    const { move, ...aim } = tab.load('aim', { move: '' });
    if (move === this.#move) Object.assign(this.aim, aim);
  }

  #saveAim() {
    const { tool, picks, sweep } = this.aim;
    tab.save('aim', { move: this.#move, tool, picks, sweep });
  }

  get #mayAim() {
    const { battle } = this.table;
    const handingOver = isLocal(battle) && Boolean(battle.rules.timer) && battle.deadline === null;
    return this.aim.due > 0 && this.#sentStep !== this.#step && !handingOver;
  }

  /** @param {MatchEvent} [event] */
  update(event) {
    if (event?.kind === 'scanned' && event.seat === this.table.seat) {
      this.aim.choose('cannon');
      // Sweep has just turned into Fire.
      settle();
    }
    if (event?.kind === 'fired' || event?.kind === 'timed_out' || this.aim.due === 0) this.aim.clear();
    this.#render();
  }

  /** @param {Tool} tool */
  #weaponButton(tool) {
    const { fuel } = TOOLS[tool];
    const choose = () => {
      this.aim.choose(tool);
      this.#render();
    };
    return button(
      [icon(tool), h('span', {}, t(`tool.${tool}`)), h('small', {}, fuel ? t('tool.cost', { fuel }) : t('tool.free'))],
      choose,
      {
        class: 'weapon',
      },
    );
  }

  /** @param {string} at */
  #pick(at) {
    if (!this.#mayAim) return;
    const { aim } = this;
    // A lone cannon shot goes at once. Anything dearer shows its area first, since a finger cannot hover.
    const atOnce = !firesInVolleys(this.table.battle.rules) && aim.tool === 'cannon';
    if (atOnce && at === this.#lastTarget) return;
    if (atOnce) aim.clear();
    const refusal = aim.toggle(at);
    if (refusal) return toast(t(`aim.${refusal}`));
    if (atOnce) return void this.#fire().catch(showError);
    this.#render();
    announce(this.#hint.textContent ?? '');
  }

  /** Where the player's last shot went. A tap there is the end of a double tap, and must not waste the next shot. */
  get #lastTarget() {
    const { battle, seat } = this.table;
    const strikes = battle.events.flatMap((event) => (event.kind === 'fired' ? event.strikes : []));
    const shot = strikes.findLast((strike) => strike.seat === seat && strike.shots[0]?.weapon !== 'mine')?.shots[0];
    return shot && battle.sides[1 - seat].marks.has(shot.at) ? shot.at : null;
  }

  async #fire() {
    const { aim, table } = this;
    const move = { ...from(table), step: this.#step };
    this.#sentStep = move.step;
    this.#awaitsReply = true;
    this.#render();
    try {
      await send(aim.sweep ? { type: 'radar', ...move, at: aim.sweep } : { type: 'fire', ...move, shots: aim.picks });
    } catch (error) {
      this.#unlock();
      throw error;
    } finally {
      this.#awaitsReply = false;
    }
  }

  #unlock() {
    this.#sentStep = null;
    this.#render();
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
    this.#saveAim();
    for (const [tool, control] of this.#weapons) {
      enable(control, mayAim && aim.affords(tool));
      control.setAttribute('aria-pressed', String(tool === aim.tool));
    }
    enable(this.#trigger, mayAim && aim.complete);
    setText(this.#trigger, t(aim.tool === 'radar' ? 'aim.sweep' : 'aim.fire'));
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
    const fuel = this.table.battle.rules.advanced ? t('aim.fuel', { fuel: aim.fuel }) : '';
    return [fuel, aim.due > 0 && this.#instruction()].filter(Boolean).join(' · ');
  }

  #instruction() {
    const { tool, picks, due } = this.aim;
    if (tool === 'cannon' && firesInVolleys(this.table.battle.rules))
      return t('aim.picked', { picked: picks.length, count: due });
    if (tool !== 'radar' && due > 1 && picks.length === due) return t('aim.arm_a_target');
    return t(`tool.${tool}.hint`);
  }

  #highlight() {
    const hovered = this.#mayAim && this.#pointed ? [{ at: this.#pointed, weapon: this.aim.tool }] : [];
    const { grid } = this.table.battle.rules;
    this.target.board.highlight([...this.#targets, ...hovered].flatMap(({ at, weapon }) => areaOf(weapon, at, grid)));
  }
}
