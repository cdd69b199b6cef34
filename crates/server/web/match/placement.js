/** @import { Layout, Rules } from '../types.js' */
/** @import { SeatedTable, View } from './table.js' */
import { canonical, findFault } from '../client/layout.js';
import { describeFault } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { send } from '../net/socket.js';
import { device } from '../net/storage.js';
import { emptyChart } from '../ui/board.js';
import { actions, button, enable, primary } from '../ui/controls.js';
import { fill, h, setText } from '../ui/dom.js';
import { isShortcut } from '../ui/keys.js';
import { rulesSummary } from '../ui/lists.js';
import { announce, forgetAnnouncements, showError } from '../ui/notices.js';
import { leaveButton } from './conduct.js';
import { Favourites } from './favourites.js';
import { describeOpponent } from './no-show.js';
import { PieceControl, piecesOf } from './pieces.js';
import { staging } from './staging.js';
import { from, isLocal, seatName } from './table.js';

const DRAFTS_KEPT = 4;

/** @returns {{ key: string, layout: Layout }[]} */
const savedDrafts = () => device.load('drafts', []);

/** @param {SeatedTable} table @returns {View} */
export function placementView(table) {
  const { battle, seat } = table;
  const editor = new FleetEditor(battle.rules, `${battle.id}/${seat}`, table.signal);
  const ready = primary(t('placement.ready'), seal);
  const shuffle = button(t('placement.shuffle'), () => editor.shuffle());
  // On a shared device, the other player would see what was kept.
  const favourites = isLocal(battle) ? null : new Favourites(battle.rules, (layout) => editor.show(layout));
  /** The command may wait for a lost link, and the grid must go on showing the layout that it carries. */
  async function seal() {
    const editing = [editor.element, shuffle, favourites?.element];
    for (const part of editing) part?.toggleAttribute('inert', true);
    try {
      await send({ type: 'ready', ...from(table), layout: editor.layout && canonical(editor.layout) });
    } catch (error) {
      for (const part of editing) part?.toggleAttribute('inert', false);
      throw error;
    }
  }
  editor.onVerdict = (legal) => {
    enable(ready, legal !== null);
    favourites?.update(legal);
  };
  editor.start().catch(showError);
  // They say where the ships were moved to, which the next person at this device must not find.
  table.signal.addEventListener('abort', forgetAnnouncements);

  const opponent = h('p', { class: 'muted' });
  const title = isLocal(battle) ? t('placement.title_named', { name: seatName(battle, seat) }) : t('placement.title');
  const element = staging(
    table,
    title,
    editor.element,
    editor.problem,
    actions(ready, shuffle, leaveButton(table)),
    favourites?.element,
    h('p', {}, t('placement.touch'), h('span', { class: 'keys' }, ' ', t('placement.keys'))),
    battle.rules.advanced && h('p', {}, t('placement.defenses')),
    rulesSummary(battle.created),
    opponent,
  );
  return { element, update: () => setText(opponent, describeOpponent(table)) };
}

/** A layout in the making. An illegal spot is allowed for the moment, so that ships can pass each other. */
class FleetEditor {
  /** @type {Layout | undefined} */
  layout;
  /** Called with the layout, or null while it is illegal. @type {(legal: Layout | null) => void} */
  onVerdict = () => {};
  problem = h('p', { class: 'problem', role: 'alert' });
  /** @type {PieceControl[]} */
  #controls = [];
  #tray = h('div', { class: 'tray', role: 'group', 'aria-label': t('waters.own') });

  /** @param {Rules} rules @param {string} draftKey @param {AbortSignal} signal */
  constructor(rules, draftKey, signal) {
    this.rules = rules;
    this.draftKey = draftKey;
    const { element, sea } = emptyChart(rules.grid);
    element.classList.toggle('with-battery', rules.advanced);
    sea.append(this.#tray);
    this.element = element;
    document.addEventListener('keydown', (event) => this.#press(event), { signal });
  }

  /** Picks up the draft that a reload or another battle interrupted, or else starts from a random layout. */
  async start() {
    this.onVerdict(null);
    const draft = savedDrafts().find(({ key }) => key === this.draftKey);
    if (draft) this.show(draft.layout);
    else await this.shuffle();
  }

  async shuffle() {
    /** @type {{ layout: Layout }} */
    const { layout } = await request('POST', '/layouts', { rules: this.rules });
    this.show(layout);
  }

  /** @param {Layout} layout */
  show(layout) {
    const { grid } = this.rules;
    this.layout = layout;
    this.#controls = piecesOf(layout, grid).map(
      (piece) => new PieceControl(piece, grid, (spoken) => this.#review(layout, spoken)),
    );
    fill(
      this.#tray,
      this.#controls.map(({ element }) => element),
    );
    this.#review(layout, null);
  }

  /** @param {Layout} layout @param {string | null} spoken */
  #review(layout, spoken) {
    const fault = findFault(layout, this.rules);
    for (const control of this.#controls) control.render(fault?.culprits.includes(control.piece.id) ?? false);
    if (spoken) announce(spoken);
    setText(this.problem, fault ? describeFault(fault, layout) : '');
    this.onVerdict(fault ? null : layout);
    const others = savedDrafts().filter(({ key }) => key !== this.draftKey);
    device.save('drafts', [...others, { key: this.draftKey, layout }].slice(-DRAFTS_KEPT));
  }

  /** R turns the ship that has the focus, or else the one under the mouse. @param {KeyboardEvent} event */
  #press(event) {
    if (!isShortcut(event, 'r')) return;
    const matching = (/** @type {string} */ state) => this.#controls.find(({ element }) => element.matches(state));
    (matching(':focus') ?? matching(':hover'))?.turn();
  }
}
