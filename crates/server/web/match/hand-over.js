// Pass-and-play: who may look at the screen, and the curtain between turns.
/** @import { Battle } from '../client/battle.js' */
/** @import { SeatedTable, View } from './table.js' */
import { icon } from '../art/icons.js';
import { SEATS, shotsDue } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { sendOnce } from '../net/socket.js';
import { actions, primary } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { clock } from './clock.js';
import { leaveFromCurtain } from './conduct.js';
import { logLines } from './fight.js';
import { scoreLine } from './score.js';
import { from, seatName } from './table.js';

/** The seat that should have the device. @param {Battle} battle @param {number | null} holder who had it last */
export function seatDue(battle, holder) {
  if (battle.phase === 'placing') return battle.sides.findIndex((side) => !side.commitment);
  const clockRunsFor = battle.deadline === null ? null : battle.seated;
  return [clockRunsFor, holder, ...SEATS].find((seat) => seat !== null && shotsDue(battle, seat) > 0) ?? -1;
}

/** Whether the holder has something to do, with no hand-over first. @param {Battle} battle @param {number} holder */
export function keepsDevice(battle, holder) {
  const clockStopped = battle.phase === 'fighting' && Boolean(battle.rules.timer) && battle.deadline === null;
  return seatDue(battle, holder) === holder && !clockStopped;
}

/**
 * Shows only what both people may know. The button doesn't take the focus, or one Enter too many would show a fleet.
 * @param {SeatedTable} table @param {number | null} holder who has the device @param {() => void} taken
 * @returns {View}
 */
export function handOverView(table, holder, taken) {
  const { battle, seat } = table;
  const name = seatName(battle, seat);
  async function take() {
    // Never resent: by the time that a lost link is back, the other person may be looking.
    if (battle.phase === 'fighting' && battle.rules.timer) await sendOnce({ type: 'take_seat', ...from(table) });
    taken();
  }
  const log = h('ol', { class: 'log', 'aria-label': t('fight.log') });
  const element = h(
    'section',
    { class: 'card narrow centred stack curtain', 'data-secret': true },
    icon('swap'),
    h('h1', {}, t(holder === seat ? 'curtain.keep' : 'curtain.pass', { name })),
    h('p', {}, t('curtain.look_away', { name: seatName(battle, 1 - seat) })),
    clock(table),
    log,
    actions(primary(t('curtain.take', { name }), take)),
    scoreLine(battle),
    actions(leaveFromCurtain(table)),
  );
  return {
    element,
    update: () =>
      fill(
        log,
        logLines({ battle, seat: null })
          .slice(0, 2)
          .map((line) => h('li', {}, line)),
      ),
  };
}
