// The ways into the console. Its own files are fetched only for those who have a role.
/** @import { Child } from './dom.js' */
/** @import { Screen } from './router.js' */
import { t } from '../i18n/messages.js';
import { refusedWith } from '../net/refusal.js';
import { checkRole, ownRole, roleChanged } from '../net/role.js';
import { currentPlayer } from '../net/session.js';
import { actions, link } from './controls.js';
import { h } from './dom.js';
import { refresh } from './router.js';

/** A link that shows only while the player has a role. @param {Child} label @param {string} route @param {string} className @param {AbortSignal} signal */
export function staffLink(label, route, className, signal) {
  const element = link(label, route, className);
  const update = () => (element.hidden = !ownRole());
  roleChanged.listen(update, signal);
  update();
  return element;
}

/** @param {Screen} screen @returns {Screen} */
export function staffOnly(screen) {
  return async (segments, signal) => {
    await currentPlayer();
    await checkRole();
    try {
      return ownRole() ? await screen(segments, signal) : turnedAway();
    } catch (error) {
      if (refusedWith(error, 'role_needed')) return turnedAway();
      throw error;
    } finally {
      roleChanged.listen(refresh, signal);
    }
  };
}

function turnedAway() {
  return h(
    'section',
    { class: 'card narrow centred stack' },
    h('h1', {}, t('staff.only')),
    h('p', {}, t('staff.only.hint')),
    actions(link(t('action.home'), '/', 'button primary')),
  );
}
