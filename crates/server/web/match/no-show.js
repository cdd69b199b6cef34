// What a player is told of an opponent who keeps them waiting before the first shot.
/** @import { SeatedTable } from './table.js' */
import { freeLeaveAt } from '../game/no-shows.js';
import { inTime, t } from '../i18n/messages.js';
import { offlineSince } from '../net/absences.js';
import { serverNow } from '../net/socket.js';
import { every, h, setText } from '../ui/dom.js';
import { announce } from '../ui/notices.js';
import { isRemote, seatName } from './table.js';

export const TICK_MS = 200;

/** @param {SeatedTable} table */
export const opponentIsOffline = ({ battle, seat }) => isRemote(battle) && offlineSince(battle.id, 1 - seat) !== null;

/** @param {SeatedTable} table */
export function describeOpponent(table) {
  const { battle, seat } = table;
  const state = opponentIsOffline(table) ? 'offline' : battle.sides[1 - seat].commitment ? 'ready' : 'busy';
  return t(`placement.opponent_${state}`, { name: seatName(battle, 1 - seat) });
}

/** 0 once leaving is free, and null if no wait will make it so. @param {SeatedTable} table */
export function msUntilFree({ battle, seat }) {
  const time = freeLeaveAt(battle, seat, offlineSince(battle.id, 1 - seat));
  return time === null ? null : Math.max(0, time - serverNow());
}

/** @param {number} ms */
export const describeWait = (ms) => (ms ? t('no_show.free_in', { when: inTime(ms) }) : t('no_show.free'));

/** Says where the opponent is, and counts down to a free leave. @param {SeatedTable} table @param {HTMLElement} leave */
export function noShowPanel(table, leave) {
  const opponent = h('p', { role: 'status' });
  const countdown = h('p', { class: 'muted' });
  const element = h('div', { class: 'card wide no-show' }, h('div', {}, opponent, countdown), leave);
  const otherwise = table.battle.created.tournament ? t('no_show.forfeits') : '';
  every(TICK_MS, table.signal, () => {
    const ms = msUntilFree(table);
    const free = ms === 0;
    if (free && !leave.classList.contains('primary')) announce(t('no_show.free'));
    leave.className = free ? 'button primary' : 'button';
    element.classList.toggle('absent', opponentIsOffline(table) && !table.battle.created.days);
    setText(opponent, describeOpponent(table));
    setText(countdown, ms === null ? otherwise : describeWait(ms));
  });
  return element;
}
