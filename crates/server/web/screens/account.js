// An account's own page, or the sign-in for a visitor who has none.
/** @import { Credentials, Player } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { deletionPart, exportPart } from '../account/data.js';
import { signOut } from '../account/entrance.js';
import { CARD } from '../account/fields.js';
import { identitiesPart } from '../account/identities.js';
import { keysPart } from '../account/keys.js';
import { foldedPart } from '../account/part.js';
import { passwordPart } from '../account/password.js';
import { recoveryCodePart } from '../account/recovery-code.js';
import { sessionsPart } from '../account/sessions.js';
import { signInCard } from '../account/sign-in.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { currentPlayer, session } from '../net/session.js';
import { site, untilSiteKnown } from '../net/site.js';
import { actions, button, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { profileRoute } from '../ui/lists.js';
import { refresh } from '../ui/router.js';

/** The route goes on with the aim of a sign-in, or with the part to unfold. @type {Screen} */
export async function accountScreen(segments, signal) {
  const [player] = await Promise.all([currentPlayer(), untilSiteKnown()]);
  if (!player || player.guest) return signInCard(player, segments[0] === 'ranked' ? segments : []);
  // A moderator may rename the player.
  session.changed.listen(
    () => session.player?.id === player.id && session.player.name !== player.name && refresh(),
    signal,
  );
  const parts = partsOf(player, await get('/me/credentials'));
  const wanted = parts.find(({ dataset }) => dataset.part === segments[0]);
  if (wanted) unfold(wanted);
  return h(
    'section',
    CARD,
    h('h1', {}, player.name),
    actions(link(t('account.profile'), profileRoute(player), 'button primary'), button(t('account.sign_out'), signOut)),
    h('div', {}, parts),
  );
}

/** @param {Player} player @param {Credentials} credentials */
function partsOf(player, credentials) {
  const owner = { player, credentials };
  const hasProviders = site.providers.length + credentials.identities.length > 0;
  const passwordTitle = t(credentials.password ? 'account.password.change' : 'account.password.set');
  return [
    foldedPart(owner, 'password', passwordTitle, passwordPart),
    foldedPart(owner, 'recovery', t('recovery.title'), recoveryCodePart),
    ...(hasProviders ? [foldedPart(owner, 'providers', t('provider.title'), identitiesPart)] : []),
    foldedPart(owner, 'sessions', t('sessions.title'), sessionsPart),
    foldedPart(owner, 'keys', t('keys.title'), keysPart),
    foldedPart(owner, 'export', t('export.title'), exportPart),
    foldedPart(owner, 'delete', t('deletion.account'), deletionPart),
  ];
}

/** @param {HTMLDetailsElement} part */
function unfold(part) {
  part.open = true;
  part.querySelector('summary')?.toggleAttribute('data-focus');
  // By then the router has shown the screen, from its top, and the part has been filled.
  part.addEventListener('toggle', () => requestAnimationFrame(() => part.scrollIntoView({ block: 'nearest' })), {
    once: true,
  });
}
