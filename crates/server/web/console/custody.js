// What only an admin can do to an account: its role, and its password.
/** @import { Player } from '../types.js' */
/** @import { Action } from './action.js' */
import { t } from '../i18n/messages.js';
import { actions, button, copy } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { noteField } from './action.js';
import { write } from './api.js';

/** @param {Player} player @param {'appoint' | 'dismiss'} change @returns {Action} */
export function roleChange({ id, name }, change) {
  const role = change === 'appoint' ? 'moderator' : 'none';
  return {
    question: t(`console.${change}.question`, { name }),
    effect: t(`console.${change}.effect`),
    fields: [noteField()],
    answer: t(`console.${change}`),
    async run(value) {
      await write('PUT', `/players/${id}/role`, { role, reason: value('reason') });
      return t(`console.${change}.done`, { name });
    },
  };
}

/** @param {Player} player @param {(panel: HTMLElement) => unknown} show gets the new password, which is kept nowhere else @returns {Action} */
export function passwordReset({ id, name }, show) {
  let password = '';
  return {
    question: t('console.password.question', { name }),
    effect: t('console.password.effect'),
    fields: [noteField()],
    answer: t('console.password'),
    async run(value) {
      /** @type {{ password: string }} */
      const answer = await write('POST', `/players/${id}/password`, { reason: value('reason') });
      password = answer.password;
      return t('console.password.done');
    },
    after: () => show(passwordPanel(name, password)),
  };
}

/** @param {string} name @param {string} password */
function passwordPanel(name, password) {
  return h(
    'div',
    { class: 'notice stack', role: 'group', 'aria-label': t('console.password.new'), tabindex: -1 },
    h('p', {}, t('console.password.once', { name })),
    h('code', { class: 'secret' }, password),
    actions(button(t('console.password.copy'), () => copy(password))),
  );
}
