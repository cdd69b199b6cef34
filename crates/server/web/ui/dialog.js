/** @import { Child } from './dom.js' */
import { actions } from './controls.js';
import { h } from './dom.js';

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
  const cancel = h('button', { class: 'button quiet', value: '' }, 'Cancel');
  const content = h('form', { method: 'dialog', class: 'stack' }, h('h2', {}, title), body, actions(buttons, cancel));
  const dialog = h('dialog', { 'aria-label': title }, content);
  const dismiss = () => dialog.close();
  window.addEventListener('hashchange', dismiss);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      window.removeEventListener('hashchange', dismiss);
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}
