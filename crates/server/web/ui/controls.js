/** @import { Child, Props } from './dom.js' */
import { t } from '../i18n/messages.js';
import { Refusal } from '../net/refusal.js';
import { h } from './dom.js';
import { messageOf, showError, toast } from './notices.js';

let lastId = 0;
const freshId = () => `control-${++lastId}`;

/**
 * Runs one action at a time. The control is marked busy and not disabled, which would drop the focus.
 * @param {Element} control @param {() => unknown} action @param {(error: unknown) => void} report
 */
async function runAlone(control, action, report) {
  if (control.hasAttribute('aria-busy') || control.getAttribute('aria-disabled') === 'true') return;
  control.setAttribute('aria-busy', 'true');
  try {
    await action();
  } catch (error) {
    report(error);
  } finally {
    control.removeAttribute('aria-busy');
  }
}

/** A button whose action's failure is shown in words. @param {Child} label @param {() => unknown} action @param {Props} [props] */
export function button(label, action, props = {}) {
  const control = h('button', { type: 'button', class: 'button', ...props }, label);
  control.addEventListener('click', () => runAlone(control, action, showError));
  return control;
}

/** @param {Child} label @param {() => unknown} action @param {Props} [props] */
export function primary(label, action, props = {}) {
  return button(label, action, { class: 'button primary', ...props });
}

/** @param {Element} control @param {boolean} enabled */
export function enable(control, enabled) {
  control.setAttribute('aria-disabled', String(!enabled));
}

/** @param {Child} label @param {string} route @param {string} [className] */
export function link(label, route, className) {
  return h('a', { href: `#${route}`, class: className }, label);
}

/** @param {...Child} children */
export function actions(...children) {
  return h('div', { class: 'actions' }, ...children);
}

/**
 * A form that keeps its input when `submit` fails, and shows why beside the part that is to blame.
 * @param {string} label @param {(value: (name: string) => string) => unknown} submit @param {...Child} children
 */
export function form(label, submit, ...children) {
  const problem = h('p', { class: 'problem', role: 'alert' });
  const confirm = h('button', { class: 'button primary' }, label);
  const footer = actions(confirm);
  const element = h('form', { class: 'stack' }, ...children, problem, footer);
  /** @param {unknown} error */
  function explain(error) {
    const words = error instanceof Refusal ? [error.reason, error.code] : [];
    const cause = words.map((word) => element.querySelector(`[data-blamed-for~="${CSS.escape(word)}"]`)).find(Boolean);
    if (cause) cause.after(problem);
    else footer.before(problem);
    problem.textContent = messageOf(error);
    problem.scrollIntoView({ block: 'center' });
  }
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    const data = new FormData(element);
    problem.textContent = '';
    const run = () => submit((name) => String(data.get(name) ?? ''));
    runAlone(confirm, run, explain);
  });
  return element;
}

/** Marks the part of a form beside which these faults are shown. @param {string[]} faults reasons or codes @param {HTMLElement} part */
export function blamedFor(faults, part) {
  part.dataset.blamedFor = faults.join(' ');
  return part;
}

/** @param {string} label @param {HTMLElement} control @param {string | HTMLElement} [hint] */
export function field(label, control, hint) {
  control.id = freshId();
  const note = hint && h('small', { id: freshId() }, hint);
  if (note) control.setAttribute('aria-describedby', note.id);
  return h('div', { class: 'field' }, h('label', { for: control.id }, label), control, note);
}

/** @param {string} label @param {string} hint @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function toggle(label, hint, checked, change) {
  /** @type {HTMLInputElement} */
  const input = h('input', { type: 'checkbox', role: 'switch', checked, onchange: () => change(input.checked) });
  const element = field(label, input, hint);
  element.className = 'toggle';
  return element;
}

/**
 * Radio buttons that look like one bar.
 * @template T @param {string} legend @param {[T, Child][]} options @param {T} current @param {(value: T) => void} change
 */
export function choice(legend, options, current, change) {
  const name = freshId();
  const labels = options.map(([value, label]) =>
    h(
      'label',
      {},
      h('input', { type: 'radio', name, checked: value === current, onchange: () => change(value) }),
      label,
    ),
  );
  return h('fieldset', { class: 'choice' }, h('legend', {}, legend), h('div', {}, labels));
}

/** @param {string} text */
export async function copy(text) {
  const write = navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  const copied = await (write ?? copyBySelection(text));
  toast(t(copied ? 'copy.done' : 'copy.refused'), copied ? 'news' : 'error');
}

/** Plain HTTP has no `navigator.clipboard`. @param {string} text */
function copyBySelection(text) {
  const focused = document.activeElement;
  const scratch = h('textarea', { class: 'unseen' }, text);
  document.body.append(scratch);
  scratch.select();
  const copied = document.execCommand('copy');
  scratch.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/** Opens the device's share sheet, where it has one. @param {ShareData} data */
export function shareButton(data) {
  // Dismissing the sheet rejects, and is no error.
  const share = () => navigator.share(data).catch((error) => error.name === 'AbortError' || Promise.reject(error));
  return 'share' in navigator && button(t('action.share'), share);
}
