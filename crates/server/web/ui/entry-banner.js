// Reminds an entrant, on any screen, that a tournament may call them away, or has paused them.
/** @import { Entry } from '../types.js' */
import { tournamentName, tournamentRoute } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { entries, entriesChanged, isInPlay, joinTournament } from '../net/entries.js';
import { liveCreated, session } from '../net/session.js';
import { tab } from '../net/storage.js';
import { button, link, primary } from './controls.js';
import { fill, h } from './dom.js';
import { currentRoute } from './router.js';
import { settle } from './settle.js';

const DISMISSALS_KEPT = 20;

/** @param {Entry} entry */
const keyOf = ({ tournament, status }) => `${tournament.id} ${status}`;

/** @returns {string[]} */
const dismissed = () => tab.load('entriesDismissed', []);

function entryToShow() {
  // It would take room from the grid, and say nothing new.
  if (liveCreated()?.tournament) return undefined;
  return [...entries.values()].findLast(
    (entry) =>
      isInPlay(entry) && !dismissed().includes(keyOf(entry)) && currentRoute() !== tournamentRoute(entry.tournament.id),
  );
}

/** @param {Entry} entry @param {() => void} dismiss */
function describe({ tournament, status }, dismiss) {
  const isPaused = status === 'paused';
  return [
    link(h('bdi', {}, tournamentName(tournament)), tournamentRoute(tournament.id)),
    h('span', {}, t(isPaused ? 'entry.paused' : 'entry.running')),
    isPaused && primary(t('entry.return'), () => joinTournament(tournament.id)),
    button(t('banner.dismiss'), dismiss, { class: 'button quiet' }),
  ];
}

/** @param {AbortSignal} signal */
export function entryBanner(signal) {
  const banner = h('p', { class: 'banner entry', role: 'status' });
  let shown = '';
  /** @param {string[]} keys */
  const saveDismissed = (keys) => tab.save('entriesDismissed', keys.slice(-DISMISSALS_KEPT));
  function dismiss() {
    saveDismissed([...dismissed(), shown]);
    update();
  }
  function update() {
    const entry = entryToShow();
    const key = entry ? keyOf(entry) : '';
    if (key === shown) return;
    shown = key;
    fill(banner, entry && describe(entry, dismiss));
    settle();
  }
  entriesChanged.listen(() => {
    // A dismissal lasts while the status does, so the next pause is told too.
    const isCurrent = (/** @type {string} */ key) => {
      const entry = entries.get(key.split(' ')[0]);
      return !entry || keyOf(entry) === key;
    };
    if (entries.size) saveDismissed(dismissed().filter(isCurrent));
    update();
  }, signal);
  session.changed.listen(update, signal);
  window.addEventListener('hashchange', update, { signal });
  update();
  return banner;
}
