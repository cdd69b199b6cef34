/** @import { Table } from './table.js' */
import { shotsDue } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { serverNow } from '../net/socket.js';
import { every, h, setText } from '../ui/dom.js';
import { announce } from '../ui/notices.js';

const URGENT_SECONDS = 5;

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** Counts down to the battle's deadline, on the server's time. @param {Table} table */
export function clock({ battle, seat, signal }) {
  const element = h('span', { class: 'clock', role: 'timer' });
  every(200, signal, () => {
    element.hidden = battle.deadline === null;
    if (battle.deadline === null) return;
    const seconds = Math.max(0, Math.ceil((battle.deadline - serverNow()) / 1000));
    const urgent = seconds <= URGENT_SECONDS;
    const owesMove = seat !== null && shotsDue(battle, seat) > 0;
    if (urgent && owesMove && !element.classList.contains('urgent')) announce(t('clock.left', { count: seconds }));
    element.classList.toggle('urgent', urgent);
    setText(element, minutesAndSeconds(seconds));
  });
  return element;
}
