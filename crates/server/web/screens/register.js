/** @import { FormValues } from '../account/fields.js' */
/** @import { Screen } from '../ui/router.js' */
import { enter } from '../account/entrance.js';
import { CARD, alternative, inviteField, keepInvite, nameField, passwordField } from '../account/fields.js';
import { signInButtons } from '../account/providers.js';
import { t } from '../i18n/messages.js';
import { register } from '../net/accounts.js';
import { currentPlayer } from '../net/session.js';
import { signUpProviders, site, takesNewAccounts, untilSiteKnown } from '../net/site.js';
import { form, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { offerRecoveryCode } from '../ui/recovery-offer.js';
import { redirect } from '../ui/router.js';
import { contactLine } from '../ui/site.js';

/** The route goes on with `ranked` and any one rule set, or with an invite's code. @type {Screen} */
export async function registerScreen(segments) {
  const [player] = await Promise.all([currentPlayer(), untilSiteKnown()]);
  if (player?.guest === false) redirect('/account');
  const isForRanked = segments[0] === 'ranked';
  const aim = isForRanked ? segments : [];
  if (!isForRanked && segments[0]) keepInvite(segments[0]);
  const title = takesNewAccounts() ? 'account.create' : 'account.closed';
  return h(
    'section',
    CARD,
    h('h1', {}, t(isForRanked ? 'account.needed' : title)),
    h('p', {}, t(takesNewAccounts() ? 'account.pitch' : 'fault.sign_up_closed')),
    signInButtons(signUpProviders(), aim),
    site.sign_up !== 'closed' && passwordForm(aim),
    site.sign_up !== 'open' && contactLine(t('site.contact')),
    alternative(t('account.have_one'), link(t('account.sign_in'), ['/account', ...aim].join('/'))),
  );
}

/** @param {string[]} aim */
function passwordForm(aim) {
  /** @param {FormValues} value */
  async function submit(value) {
    const password = value('password');
    enter(await register({ name: value('name'), password }, value('invite') || undefined), aim);
    offerRecoveryCode(password);
  }
  return form(
    t('account.create.action'),
    submit,
    site.sign_up === 'invite' && inviteField(),
    nameField(t('account.name.hint')),
    passwordField(t('account.password'), 'password', 'new'),
  );
}
