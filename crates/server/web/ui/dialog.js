/** @import { Child } from './dom.js' */
import { t } from '../i18n/messages.js';
import { actions } from './controls.js';
import { h } from './dom.js';
import { settle } from './settle.js';

/**
 * Asks a question in a modal dialog.
 * @param {string} title @param {Child} body
 * @param {string[]} answers the first is the main one
 * @returns {Promise<string>} the answer chosen, or '' if there was none
 */
export function ask(title, body, ...answers) {
  const buttons = answers.map((answer, index) =>
    h('button', { class: index ? 'button' : 'button primary', value: answer }, answer),
  );
  const cancel = h('button', { class: 'button quiet', value: '' }, t('action.cancel'));
  const content = h(
    'form',
    { method: 'dialog', class: 'stack', onsubmit: settle },
    h('h2', {}, title),
    body,
    actions(buttons, cancel),
  );
  const dialog = h('dialog', { 'aria-label': title }, content);
  document.body.append(dialog);
  dialog.showModal();
  settle();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/** Takes back any open question, since it was about a screen that has gone. */
export function dismissDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}
