import { t } from '../i18n/messages.js';
import { session } from '../net/session.js';
import { takesNewAccounts } from '../net/site.js';
import { link } from './controls.js';
import { h } from './dom.js';

/** A guest is only a token in this browser's storage, which Safari clears after a week away. */
export function guestNote() {
  return (
    session.player?.guest &&
    takesNewAccounts() &&
    h('p', { class: 'guest-note' }, h('span', {}, t('guest.note')), link(t('account.create'), '/register'))
  );
}
