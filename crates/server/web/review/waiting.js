// What stands in for a review's answer until it comes, or when it doesn't.
import { t } from '../i18n/messages.js';
import { refusedWith } from '../net/refusal.js';
import { actions, button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { messageOf } from '../ui/notices.js';
import { settle } from '../ui/settle.js';

const BRIEF_WAIT_MS = 250;

export const waitingNote = () => h('p', { class: 'loading', role: 'status' }, t('review.waiting'));

/** @param {unknown} error @param {() => unknown} retry offered if the failure may pass */
export function failureNote(error, retry) {
  const mayPass = refusedWith(error, 'unavailable', 'rate_limited') && error.reason !== 'unreviewable';
  function tryAgain() {
    retry();
    // What was under the button has moved up.
    settle();
  }
  return h(
    'div',
    { class: 'stack centred' },
    h('p', { class: 'problem', role: 'alert' }, messageOf(error)),
    mayPass && actions(button(t('action.try_again'), tryAgain)),
  );
}

/** Gives a part of a screen a moment to be there from the start, so that nothing jumps. @param {Promise<unknown>} part */
export const briefly = (part) => Promise.race([part, new Promise((resolve) => setTimeout(resolve, BRIEF_WAIT_MS))]);
