// A search ends with its socket. This takes it up again after a reload or a lost connection, or says that it has ended.
/** @import { ServerMessage } from '../types.js' */
import { t } from '../i18n/messages.js';
import { refusedWith } from '../net/refusal.js';
import { session } from '../net/session.js';
import { link, linkDown, pushed, send } from '../net/socket.js';
import { device, tab } from '../net/storage.js';
import { showError, toast } from './notices.js';

/** After longer than this, the player may not be there to meet an opponent. */
const RESUME_WITHIN_MS = 10 * 60_000;
/** The server may drop an old socket's ticket just after it has welcomed the new one. */
const LATE_DROP_MS = 2_000;

/** @typedef {{ player: string, ruleset: string, rated: boolean, lastMatch: string | null, heard: number }} Search */

let welcomed = 0;
let cancelling = false;

const forgetSearch = () => tab.save('search', null);

export async function cancelSearch() {
  forgetSearch();
  // Another tab that is cut off just now would take the search up again.
  device.save('searchCancelled', Date.now());
  cancelling = true;
  await send({ type: 'queue_leave' }).finally(() => (cancelling = false));
}

function saveSearch() {
  const { player, activity, lastMatch } = session;
  if (cancelling || !player || activity?.kind !== 'queue') return;
  const { ruleset, rated } = activity;
  tab.save('search', { player: player.id, ruleset, rated, lastMatch, heard: link.lastHeard });
}

/** @returns {Search | null} */
const savedSearch = () => tab.load('search', null);

/** @param {ServerMessage} message */
function review({ type }) {
  if (type !== 'welcome' && type !== 'activity') return;
  if (type === 'welcome') welcomed = Date.now();
  if (session.activity?.kind === 'queue') return saveSearch();
  const search = savedSearch();
  // With another last match, the search did find an opponent. The player is told of that battle instead.
  const wasCutShort =
    !session.activity && search?.player === session.player?.id && search?.lastMatch === session.lastMatch;
  if (!search || !wasCutShort || device.load('searchCancelled', 0) >= search.heard) return forgetSearch();
  const now = Date.now();
  if (now - welcomed < LATE_DROP_MS && now - search.heard < RESUME_WITHIN_MS) return void resume(search);
  forgetSearch();
  toast(t('search.ended'));
}

/** @param {Search} search */
async function resume({ ruleset, rated }) {
  try {
    await send({ type: 'queue_join', ruleset, rated });
  } catch (error) {
    // Another tab was quicker, or the next welcome will try again.
    if (refusedWith(error, 'busy', 'unreachable')) return;
    forgetSearch();
    toast(t('search.ended'));
    showError(error);
  }
}

export function resumeSearches() {
  const noteLastHeard = () => savedSearch() && saveSearch();
  pushed.listen(review);
  linkDown.listen((down) => down && noteLastHeard());
  window.addEventListener('pagehide', noteLastHeard);
}
