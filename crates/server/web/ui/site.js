// The site's name and its operator's words, wherever they are shown.
import { t } from '../i18n/messages.js';
import { site, siteChanged } from '../net/site.js';
import { link } from './controls.js';
import { fill, h } from './dom.js';

export const siteName = () => site.name || t('app.name');

/** It is empty while the operator has nothing to say. @param {AbortSignal} signal */
export function aboutLink(signal) {
  const line = h('p', { class: 'about-link' });
  const about = link(t('site.about'), '/about');
  function update() {
    if (Boolean(site.about || site.contact) !== line.contains(about)) fill(line, !line.contains(about) && about);
  }
  siteChanged.listen(update, signal);
  update();
  return line;
}

/** @param {string} contact @returns {string | null} */
function addressIn(contact) {
  if (/^(https?:\/\/|mailto:)\S+$/.test(contact)) return contact;
  return /^[^\s@:]+@[^\s@]+\.[^\s@]+$/.test(contact) ? `mailto:${contact}` : null;
}

/** How to reach the operator, if they have said. @param {string} lead */
export function contactLine(lead) {
  const { contact } = site;
  if (!contact) return null;
  const href = addressIn(contact);
  return h('p', { class: 'alternative contact' }, h('span', {}, lead), h(href ? 'a' : 'b', { href }, contact));
}
