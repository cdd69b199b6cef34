import { t } from '../i18n/messages.js';
import { h } from './dom.js';
import { currentRoute, go, redirect, refresh, trimLink } from './router.js';

/** Takes an invitation's code, or its whole link. @param {string} [typed] */
export function codeForm(typed) {
  const input = h('input', {
    'aria-label': t('join.code'),
    placeholder: t('join.code.prompt'),
    value: typed,
    required: true,
    autocomplete: 'off',
    autocapitalize: 'characters',
    spellcheck: 'false',
    'data-focus': typed !== undefined,
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const route = `/join/${encodeURIComponent(trimLink(input.value).replace(/.*\//, '').trim())}`;
    if (route === currentRoute()) refresh();
    else (typed === undefined ? go : redirect)(route);
  };
  return h('form', { class: 'inline', onsubmit }, input, h('button', { class: 'button' }, t('join.action')));
}
