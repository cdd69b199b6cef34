// Clocks that count down on the server's time.
import { inTime } from '../i18n/messages.js';
import { minutesAndSeconds } from '../match/clock.js';
import { serverNow } from '../net/socket.js';
import { every, h, setText } from '../ui/dom.js';

const HOUR_SECONDS = 3600;
const DAY_SECONDS = 24 * HOUR_SECONDS;

/** @param {number} time */
function left(time) {
  const seconds = Math.max(0, Math.ceil((time - serverNow()) / 1000));
  if (seconds < HOUR_SECONDS) return minutesAndSeconds(seconds);
  if (seconds > 2 * DAY_SECONDS) return inTime(seconds * 1000);
  return `${Math.floor(seconds / HOUR_SECONDS)}:${minutesAndSeconds(seconds % HOUR_SECONDS).padStart(5, '0')}`;
}

/** @param {number} time @param {string} className */
export const countdown = (time, className) =>
  h('span', { class: className, role: 'timer', 'data-until': time }, left(time));

/** Keeps every countdown in a view running. @param {HTMLElement} view @param {AbortSignal} signal */
export function runCountdowns(view, signal) {
  every(250, signal, () => {
    for (const clock of view.querySelectorAll('[data-until]'))
      setText(clock, left(Number(clock.getAttribute('data-until'))));
  });
}
