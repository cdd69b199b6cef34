/** @import { Player } from '../types.js' */
/** @import { FormValues } from './fields.js' */
import { t } from '../i18n/messages.js';
import { signIn } from '../net/accounts.js';
import { site, takesNewAccounts } from '../net/site.js';
import { form, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { profileRoute } from '../ui/lists.js';
import { deletionPart, exportPart } from './data.js';
import { enter, maySignIn } from './entrance.js';
import { CARD, alternative, nameField, passwordField } from './fields.js';
import { foldedPart } from './part.js';
import { signInButtons } from './providers.js';

/** @param {Player | null} guest @param {string[]} aim */
export function signInCard(guest, aim) {
  /** @param {FormValues} value */
  async function submit(value) {
    if (await maySignIn()) enter(await signIn({ name: value('name'), password: value('password') }), aim);
  }
  const standing = takesNewAccounts() ? 'account.guest' : 'account.guest.closed';
  return h(
    'section',
    CARD,
    h('h1', {}, t('account.sign_in.title')),
    guest && alternative(t(standing, { name: guest.name }), link(t('account.guest_battles'), profileRoute(guest))),
    signInButtons(site.providers, aim),
    form(t('account.sign_in'), submit, nameField(), passwordField(t('account.password'), 'password', 'current')),
    h(
      'div',
      {},
      h('p', {}, link(t('recover.link'), '/recover')),
      takesNewAccounts() &&
        alternative(t('account.new_here'), link(t('account.create'), ['/register', ...aim].join('/'))),
    ),
    guest && guestParts(guest),
  );
}

/** @param {Player} player */
function guestParts(player) {
  const owner = { player, credentials: null };
  return h(
    'div',
    {},
    foldedPart(owner, 'export', t('export.title'), exportPart),
    foldedPart(owner, 'delete', t('deletion.guest'), deletionPart),
  );
}
