// A forgotten password.
/** @import { FormValues } from '../account/fields.js' */
/** @import { Screen } from '../ui/router.js' */
import { enter, maySignIn } from '../account/entrance.js';
import { CARD, alternative, codeInput, nameField, passwordField } from '../account/fields.js';
import { t } from '../i18n/messages.js';
import { recover } from '../net/accounts.js';
import { untilSiteKnown } from '../net/site.js';
import { blamedFor, field, form, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { offerRecoveryCode } from '../ui/recovery-offer.js';
import { contactLine } from '../ui/site.js';

/** @type {Screen} */
export async function recoverScreen() {
  await untilSiteKnown();
  return h(
    'section',
    CARD,
    h('h1', {}, t('recover.title')),
    h('p', {}, t('recover.pitch')),
    form(
      t('recover.action'),
      submit,
      nameField(),
      blamedFor(['bad_credentials'], field(t('recovery.title'), codeInput('code'))),
      passwordField(t('account.password.new'), 'new_password', 'new'),
    ),
    contactLine(t('recover.no_code.contact')) ?? h('p', {}, t('recover.no_code')),
    alternative(t('recover.remembered'), link(t('account.sign_in'), '/account')),
  );
}

/** @param {FormValues} value */
async function submit(value) {
  if (!(await maySignIn())) return;
  const password = value('new_password');
  enter(await recover({ name: value('name'), password }, value('code')));
  toast(t('recover.done'));
  offerRecoveryCode(password);
}
