// Tells an entrant what has just happened in their tournament, in a hidden tab too.
/** @import { Entry } from '../types.js' */
import { remember } from '../client/recent.js';
import { tournamentName, tournamentRoute } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { entries, entriesChanged } from '../net/entries.js';
import { liveCreated } from '../net/session.js';
import { toast } from './notices.js';
import { notify } from './notifications.js';
import { flagTitle } from './router.js';
import { play } from './sound.js';

/** @param {Entry} before @param {Entry} entry */
function newsOf(before, { tournament: { state }, status }) {
  if (status === 'removed') return before.status === status ? null : status;
  if (state !== before.tournament.state) return status === 'withdrawn' || state === 'open' ? null : state;
  return status === 'paused' && before.status === 'active' ? status : null;
}

/** @param {Entry} before @param {Entry} entry */
function tell(before, entry) {
  const { tournament } = entry;
  const news = newsOf(before, entry);
  // A pairing that came first is the more urgent, and stays in the title and the notification.
  const isPaired = Boolean(liveCreated()?.tournament);
  if (!news || (news === 'running' && isPaired)) return;
  const words = t(`entry.news.${news}`, { name: tournamentName(tournament) });
  if (news === 'running') play('call');
  // The banner and the screens tell of these two.
  if (news !== 'running' && news !== 'paused') toast(words);
  if (isPaired) return;
  flagTitle(words);
  notify(words, tournamentRoute(tournament.id));
}

export function alertEntrants() {
  /** It outlasts a welcome, so a start during a lost link is told. @type {Map<string, Entry>} */
  const told = new Map();
  entriesChanged.listen(() => {
    for (const [id, entry] of entries) {
      const before = told.get(id);
      remember(told, id, entry);
      if (before) tell(before, entry);
    }
  });
}
