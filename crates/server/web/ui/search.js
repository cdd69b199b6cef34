// A search ends with its socket. This takes it up again after a reload or a lost connection, or says that it has ended.
/** @import { ServerMessage, Terms, Ticket } from '../types.js' */
import { t } from '../i18n/messages.js';
import { refusedWith } from '../net/refusal.js';
import { ownTicket, session } from '../net/session.js';
import { link, linkDown, pushed, send } from '../net/socket.js';
import { device, tab } from '../net/storage.js';
import { showError, toast } from './notices.js';
import { preferences, preferredRulesets } from './preferences.js';

/** After longer than this, the player may not be there to meet an opponent. */
const RESUME_WITHIN_MS = 10 * 60_000;
/** The server may drop an old socket's ticket just after it has welcomed the new one. */
const LATE_DROP_MS = 2_000;

/**
 * @typedef {object} Search
 * @property {string} player
 * @property {Terms} terms
 * @property {(string | null)[]} earlier the matches that the search did not find: the last ended, and the parked
 * @property {number} heard
 */

/** The latest ticket, and when this page learnt that it had ended. @type {{ ticket: Ticket, ended: number } | null} */
let latest = null;
let welcomed = 0;
let cancelling = false;

/** @param {Ticket} ticket @returns {Terms} */
export const termsOf = ({ ruleset, rulesets = [ruleset], rated, or_casual: orCasual }) => ({
  rulesets,
  rated,
  or_casual: orCasual || undefined,
});

/** The search that the front page is set to. @param {boolean} rated @returns {Terms} */
export const preferredTerms = (rated) => ({
  rulesets: preferredRulesets(),
  rated,
  or_casual: (rated && preferences.orCasual) || undefined,
});

/** The search that found a battle like this one, as wide as it was. @param {string} ruleset @param {boolean} rated @returns {Terms} */
export function termsThatFound(ruleset, rated) {
  const last = tab.load('lastTerms', /** @type {Terms | null} */ (null));
  const fits = last?.rulesets.includes(ruleset) && (last.rated === rated || last.or_casual || ruleset === 'weekly');
  return last && fits ? last : { rulesets: [ruleset], rated };
}

/** The player's ticket, if they have had one in the last while. @param {number} ms */
export const ticketWithin = (ms) => (latest && Date.now() - latest.ended < ms ? latest.ticket : null);

/** @param {Terms} terms */
export function joinQueue(terms) {
  tab.save('lastTerms', terms);
  const [first, ...others] = terms.rulesets;
  return send({ type: 'queue_join', ...terms, rulesets: [first, ...others] });
}

const forgetSearch = () => tab.save('search', null);

export async function cancelSearch() {
  forgetSearch();
  // Another tab that is cut off just now would take the search up again.
  device.save('searchCancelled', Date.now());
  cancelling = true;
  await send({ type: 'queue_leave' }).finally(() => (cancelling = false));
}

function saveSearch() {
  const { player, battles } = session;
  const ticket = ownTicket();
  if (cancelling || !player || !ticket) return;
  const earlier = [battles.lastEnded, ...battles.all.map(({ id }) => id)];
  tab.save('search', { player: player.id, terms: termsOf(ticket), earlier, heard: link.lastHeard });
}

/** @returns {Search | null} */
function savedSearch() {
  const saved = tab.load(
    'search',
    /** @type {Search | (Search & Ticket & { lastMatch: string | null }) | null} */ (null),
  );
  // An upgrade reloads the page, and the older one saved a single rule set.
  return saved && 'lastMatch' in saved ? { ...saved, terms: termsOf(saved), earlier: [saved.lastMatch] } : saved;
}

/** @param {ServerMessage} message */
function review({ type }) {
  if (type !== 'welcome' && type !== 'activity') return;
  if (type === 'welcome') welcomed = Date.now();
  const ticket = ownTicket();
  if (ticket) latest = { ticket, ended: Infinity };
  else if (latest) latest.ended = Math.min(latest.ended, Date.now());
  if (ticket) return saveSearch();
  const search = savedSearch();
  // With another last match, the search did find an opponent. The player is told of that battle instead.
  const wasCutShort =
    !session.activity && search?.player === session.player?.id && search?.earlier.includes(session.battles.lastEnded);
  if (!search || !wasCutShort || device.load('searchCancelled', 0) >= search.heard) return forgetSearch();
  const now = Date.now();
  if (now - welcomed < LATE_DROP_MS && now - search.heard < RESUME_WITHIN_MS) return void resume(search);
  forgetSearch();
  toast(t('search.ended'));
}

/** @param {Search} search */
async function resume({ terms }) {
  try {
    await joinQueue(terms);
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
