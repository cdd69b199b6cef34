/** @import { Layout, Rules } from '../types.js' */
/** @import { SeatedTable, View } from './table.js' */
import { canonical, findFault } from '../game/layout.js';
import { request } from '../net/api.js';
import { send } from '../net/socket.js';
import { load, save } from '../net/storage.js';
import { emptyChart } from '../ui/board.js';
import { actions, button, enable, primary } from '../ui/controls.js';
import { fill, h, setText } from '../ui/dom.js';
import { rulesSummary } from '../ui/lists.js';
import { announce, forgetAnnouncements, showError } from '../ui/notices.js';
import { leaveButton } from './conduct.js';
import { PieceControl, piecesOf } from './pieces.js';
import { staging } from './staging.js';
import { from, isLocal, seatName } from './table.js';

/** @param {SeatedTable} table @returns {View} */
export function placementView(table) {
  const { battle, seat } = table;
  const editor = new FleetEditor(battle.rules, `${battle.id}/${seat}`, table.signal);
  const ready = primary('Ready', () =>
    send({ type: 'ready', ...from(table), layout: editor.layout && canonical(editor.layout) }),
  );
  editor.onVerdict = (legal) => enable(ready, legal);
  editor.start().catch(showError);
  // They say where the ships were moved to, which the next person at this device must not find.
  table.signal.addEventListener('abort', forgetAnnouncements);

  const opponent = h('p', { class: 'muted' });
  const title = isLocal(battle) ? `${seatName(battle, seat)}, place your fleet` : 'Place your fleet';
  const element = staging(
    table,
    title,
    editor.element,
    editor.problem,
    actions(
      ready,
      button('Shuffle', () => editor.shuffle()),
      leaveButton(table),
    ),
    h(
      'p',
      {},
      'Drag a ship to move it, and tap to turn it.',
      h('span', { class: 'keys' }, ' Or Tab to it, and use the arrow keys and R.'),
    ),
    battle.rules.advanced &&
      h(
        'p',
        {},
        'The mine fires back at whoever strikes it. The AA battery shoots down the first air raid aimed at its two rows.',
      ),
    rulesSummary(battle.rules),
    opponent,
  );
  const update = () => {
    const doing = battle.sides[1 - seat].commitment ? 'is ready' : 'is not ready yet';
    setText(opponent, `${seatName(battle, 1 - seat)} ${doing}.`);
  };
  return { element, update };
}

/** A layout in the making. An illegal spot is allowed for the moment, so that ships can pass each other. */
class FleetEditor {
  /** @type {Layout | undefined} */
  layout;
  /** @type {(legal: boolean) => void} */
  onVerdict = () => {};
  problem = h('p', { class: 'problem', role: 'alert' });
  /** @type {PieceControl[]} */
  #controls = [];
  #tray = h('div', { class: 'tray', role: 'group', 'aria-label': 'Your fleet' });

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

  /** Picks up the draft that a reload interrupted, or else starts from a random layout. */
  async start() {
    this.onVerdict(false);
    const draft = load('draft', /** @type {{ key: string, layout: Layout } | null} */ (null));
    if (draft?.key === this.draftKey) this.#show(draft.layout);
    else await this.shuffle();
  }

  async shuffle() {
    /** @type {{ layout: Layout }} */
    const { layout } = await request('POST', '/layouts', { rules: this.rules });
    this.#show(layout);
  }

  /** @param {Layout} layout */
  #show(layout) {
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
    setText(this.problem, fault?.message ?? '');
    this.onVerdict(!fault);
    save('draft', { key: this.draftKey, layout });
  }

  /** R turns the ship that has the focus, or else the one under the mouse. @param {KeyboardEvent} event */
  #press(event) {
    if ((event.key.toLowerCase() !== 'r' && event.code !== 'KeyR') || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const matching = (/** @type {string} */ state) => this.#controls.find(({ element }) => element.matches(state));
    (matching(':focus') ?? matching(':hover'))?.turn();
  }
}
