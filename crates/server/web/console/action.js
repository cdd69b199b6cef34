// Every action asks first, in a dialog that stays open, with what was typed, until the server has agreed.
/** @import { Child, Props } from '../ui/dom.js' */
import { t } from '../i18n/messages.js';
import { serverNow } from '../net/socket.js';
import { blamedFor, button, field, form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { showError, toast } from '../ui/notices.js';
import { currentRoute, refresh } from '../ui/router.js';
import { settle } from '../ui/settle.js';

const LONGEST_TEXT = 500;
const DAY_MS = 86_400_000;

/** A field's text on one line, or undefined if it is blank. @typedef {(name: string) => string | undefined} Values */

/**
 * @typedef {object} Action
 * @property {string} question
 * @property {string} effect
 * @property {HTMLElement[]} fields
 * @property {string} answer the label of the button that does it
 * @property {(value: Values) => Promise<string>} run resolves to what to tell the moderator
 * @property {() => unknown} [after] by default, the screen is read afresh
 */

/** @param {string} label @param {() => Action} describe called at each press, for fresh fields */
export function actionButton(label, describe) {
  return button(label, () => propose(describe()), { 'aria-haspopup': 'dialog' });
}

/** @param {Action} action */
function propose({ question, effect, fields, answer, run, after = refresh }) {
  const route = currentRoute();
  /** @param {(name: string) => string} value */
  async function submit(value) {
    try {
      toast(await run((name) => value(name).replace(/\s+/g, ' ').trim() || undefined));
    } catch (error) {
      if (dialog.open) throw error;
      return showError(error);
    }
    close();
    if (currentRoute() === route) after();
  }
  function close() {
    dialog.close();
    settle();
  }
  /** A held Enter that opened the dialog must not answer it. @param {KeyboardEvent} event */
  const onkeydown = (event) => event.repeat && event.key === 'Enter' && event.preventDefault();
  const content = form(answer, submit, h('h2', {}, question), h('p', {}, effect), fields);
  content.lastElementChild?.append(button(t('action.cancel'), close, { class: 'button quiet' }));
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { class: 'console', 'aria-label': question, onkeydown, onclose: () => dialog.remove() },
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  settle();
}

/** @param {string} label @param {string} hint @param {Props} props @param {Child} [text] */
export function textField(label, hint, props, text) {
  return field(label, h('textarea', { rows: 3, maxlength: LONGEST_TEXT, dir: 'auto', ...props }, text), hint);
}

/** A reason that only the log keeps. */
export const noteField = () => textField(t('console.reason'), t('console.reason.logged'), { name: 'reason', rows: 2 });

/** A reason that the player is shown. @param {boolean} required @param {string} [text] */
export function reasonField(required, text) {
  const hint = t(required ? 'console.reason.shown' : 'console.reason.shown_if_any');
  return blamedFor(
    ['text_length', 'text_character'],
    textField(t('console.reason'), hint, { name: 'reason', required }, text),
  );
}

/** @param {string} label @param {string} name @param {[value: string, label: string][]} options @param {string} chosen */
export function selectField(label, name, options, chosen) {
  const items = options.map(([value, text]) => h('option', { value, selected: value === chosen }, text));
  return field(label, h('select', { name }, items));
}

/** Options for `endAfter`. @param {number[]} days @returns {[string, string][]} */
export function lengthOptions(days) {
  return days.map((count) => [String(count), t('console.days', { count })]);
}

/** By the server's clock, which judges it. @param {string | undefined} days */
export const endAfter = (days) => (days ? serverNow() + Number(days) * DAY_MS : undefined);
