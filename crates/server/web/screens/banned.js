// It stands in for the game while the stored token is refused. The token is kept, for when the ban is over.
/** @import { Screen } from '../ui/router.js' */
import { leave } from '../account/entrance.js';
import { icon } from '../art/icons.js';
import { t } from '../i18n/messages.js';
import { banTerms, refusedWith } from '../net/refusal.js';
import { currentPlayer } from '../net/session.js';
import { ban, connect } from '../net/socket.js';
import { actions, button, primary } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { refresh } from '../ui/router.js';
import { contactLine } from '../ui/site.js';

/** @type {Screen} */
export function bannedScreen() {
  return h(
    'section',
    { class: 'card narrow centred stack curtain ban' },
    icon('lock'),
    h('h1', {}, t('ban.title')),
    banTerms(ban?.params ?? {}).map((line) => h('p', {}, line)),
    contactLine(t('site.contact')),
    actions(primary(t('ban.check'), check), button(t('account.sign_out'), signOut)),
  );
}

async function check() {
  connect();
  try {
    await currentPlayer();
    refresh();
  } catch (error) {
    if (!refusedWith(error, 'banned')) throw error;
    toast(t('ban.stands'));
  }
}

async function signOut() {
  const effect = h('p', {}, t('ban.sign_out.effect'));
  if (await ask(t('account.sign_out.question'), effect, t('account.sign_out'))) leave(t('account.signed_out'));
}
