// An open room, as its host and as its guest see it.
/** @import { Room } from '../types.js' */
import { isSimultaneous } from '../client/battle.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { actions, copy, primary, shareButton } from './controls.js';
import { h } from './dom.js';
import { rulesSummary } from './lists.js';
import { addressOf } from './router.js';

/** @param {string} code @returns {Promise<Room | null>} */
export const findRoom = (code) =>
  /** @type {Promise<Room>} */ (get(`/rooms/${encodeURIComponent(code)}`)).catch((error) =>
    refusedWith(error, 'not_found') ? null : Promise.reject(error),
  );

/** A room's rules, and who opens. @param {Room} room @param {number} seat the reader's: the host has 0 */
export function roomRules(room, seat) {
  const { rules, first } = room;
  if (isSimultaneous(rules)) return rulesSummary(room);
  return rulesSummary(room, t(first === undefined ? 'opener.toss' : first === seat ? 'opener.you' : 'opener.friend'));
}

/** The code and the link, for the host to send. @param {string} code @param {string} hint @param {HTMLElement} cancel */
export function invitation(code, hint, cancel) {
  const url = addressOf(`/join/${code}`);
  /** @type {HTMLInputElement} */
  const address = h('input', {
    readonly: true,
    value: url,
    'aria-label': t('invitation.link'),
    onfocus: () => address.select(),
  });
  return [
    h('h1', {}, t('invitation.ready')),
    h('p', {}, hint),
    h('p', { class: 'code' }, code),
    address,
    actions(
      primary(t('action.copy_link'), () => copy(url)),
      shareButton({ title: t('invitation.share'), url }),
      cancel,
    ),
  ];
}
