/** @import { Part } from './part.js' */
import { t } from '../i18n/messages.js';
import { changePassword } from '../net/accounts.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { showAfresh } from './entrance.js';
import { passwordField } from './fields.js';
import { provenForm } from './proof.js';

/** Changes the password, or sets a first one. @param {Part} part */
export function passwordPart(part) {
  const hasOne = part.credentials?.password;
  return [
    h('p', { class: 'muted' }, t('account.password.effect')),
    provenForm(part, {
      label: t(hasOne ? 'account.password.change.action' : 'account.password.set.action'),
      passwordLabel: t('account.password.current'),
      after: passwordField(t('account.password.new'), 'new_password', 'new'),
      async submit(password, value) {
        await changePassword(part.player.name, password, value('new_password'));
        toast(t(hasOne ? 'account.password.changed' : 'account.password.set.done'));
        showAfresh('/account');
      },
    }),
  ];
}
