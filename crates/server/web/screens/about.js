/** @import { Screen } from '../ui/router.js' */
import { t } from '../i18n/messages.js';
import { site, untilSiteKnown } from '../net/site.js';
import { h } from '../ui/dom.js';
import { contactLine, siteName } from '../ui/site.js';

/** @type {Screen} */
export async function aboutScreen() {
  await untilSiteKnown();
  // The only markup that the page takes from the server, which has made it from Markdown and allows no raw HTML.
  const { body } = new DOMParser().parseFromString(site.about ?? '', 'text/html');
  return h(
    'section',
    { class: 'card medium stack' },
    body.firstElementChild?.localName !== 'h1' && h('h1', {}, siteName()),
    site.about ? h('div', { class: 'prose stack' }, [...body.childNodes]) : h('p', {}, t('home.tagline')),
    contactLine(t('site.contact')),
  );
}
