import { t } from '../i18n/messages.js';
import { Refusal } from '../net/refusal.js';
import { h } from './dom.js';

const TOAST_MS = 6000;
const MAX_TOASTS = 2;
const MAX_ANNOUNCEMENTS = 6;

const toasts = h('div', { class: 'toasts', role: 'alert' });
const announcements = h('div', { class: 'unseen', 'aria-live': 'polite', id: 'announcements' });

export const noticeRegions = [toasts, announcements];

/** @param {Element} region @param {Element} notice @param {number} most */
function post(region, notice, most) {
  region.append(notice);
  while (region.childElementCount > most) region.firstElementChild?.remove();
}

/** @param {string} text @param {'news' | 'error'} [tone] */
export function toast(text, tone = 'news') {
  const notice = h('p', { class: `toast ${tone}` }, text);
  post(toasts, notice, MAX_TOASTS);
  setTimeout(() => notice.remove(), TOAST_MS);
}

/** Tells screen readers only. @param {string} text */
export function announce(text) {
  post(announcements, h('p', {}, text), MAX_ANNOUNCEMENTS);
}

export function forgetAnnouncements() {
  announcements.replaceChildren();
}

/** The browser's own errors go to its console, not to the player. @param {unknown} error */
export function messageOf(error) {
  if (error instanceof Refusal) return error.message;
  reportError(error);
  return t('fault.unknown');
}

/** @param {unknown} error */
export function showError(error) {
  toast(messageOf(error), 'error');
}
