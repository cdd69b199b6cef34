// A tab may stay open across an upgrade. Every screen survives a reload, so an outdated page just reloads.
import { pushed } from './socket.js';

/** The server stamps the page with a digest of all its files. @param {Document} page */
const editionOf = (page) => page.querySelector('meta[name="edition"]')?.getAttribute('content');

async function reloadIfOutdated() {
  // If the server can't be asked now, the next welcome asks again.
  const markup = await fetch(location.pathname)
    .then((response) => response.text())
    .catch(() => '');
  const served = editionOf(new DOMParser().parseFromString(markup, 'text/html'));
  if (served && served !== editionOf(document)) location.reload();
}

export function followUpgrades() {
  pushed.listen((message) => message.type === 'welcome' && reloadIfOutdated());
  document.addEventListener('visibilitychange', () => document.hidden || reloadIfOutdated());
}
