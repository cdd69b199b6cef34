// On a site with no guests, this stands in for the game until the visitor has signed in.
/** @import { Screen } from '../ui/router.js' */
import { returnAfterSignIn } from '../account/entrance.js';
import { signInButtons } from '../account/providers.js';
import { icon } from '../art/icons.js';
import { t } from '../i18n/messages.js';
import { site } from '../net/site.js';
import { actions, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { currentRoute, setTitle } from '../ui/router.js';
import { aboutLink, siteName } from '../ui/site.js';

/** @type {Screen} */
export function landingScreen(_, signal) {
  const route = currentRoute();
  // A look at the front page doesn't lose the link that brought them.
  if (route !== '/') returnAfterSignIn(route);
  const why = route === '/' ? 'landing.front' : route.startsWith('/join/') ? 'landing.invited' : 'landing.link';
  const signIn = site.providers.length ? 'landing.password' : 'account.sign_in';
  setTitle('');
  return h(
    'section',
    { class: 'card narrow centred stack curtain', 'data-own-title': true },
    icon('anchor'),
    h('h1', {}, siteName()),
    h('p', {}, t(why)),
    signInButtons(site.providers),
    actions(
      link(t(signIn), '/account', site.providers.length ? 'button' : 'button primary'),
      site.sign_up !== 'closed' && link(t('account.create'), '/register', 'button'),
    ),
    aboutLink(signal),
  );
}
