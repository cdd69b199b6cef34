// Starting something, and following the server to wherever it puts the player.
/** @import { Activity, Command, Ok, Room, Terms } from '../types.js' */
import { t } from '../i18n/messages.js';
import { blameOn } from '../net/opponent-faults.js';
import { opponentIn } from '../net/own-battles.js';
import { refusedWith } from '../net/refusal.js';
import { currentPlayer, ensurePlayer, liveMatch, session } from '../net/session.js';
import { pushed, send } from '../net/socket.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { currentRoute, go, redirect } from './router.js';
import { cancelSearch, joinQueue, preferredTerms } from './search.js';
import { noteWayBack } from './way-back.js';

/** Whether this tab has asked for something, and awaits the answer. A match that comes now interrupts nothing. */
let isStarting = false;

/** The player's activity, unless it is a room of days, which keeps them from nothing. */
export function pressingActivity() {
  const { activity } = session;
  return activity?.kind === 'room' && activity.days ? null : activity;
}

/** @param {Activity} activity */
export function activityRoute(activity) {
  return activity.kind === 'match' ? `/match/${activity.match}` : '/waiting';
}

/** Shows a match. The back button skips the screens that only led up to it. @param {string} match */
export function openMatch(match) {
  (/^\/(waiting|join)/.test(currentRoute()) ? redirect : go)(`/match/${match}`);
}

/** Shows a match in place of whatever the player was doing, and keeps the way back. @param {string} match */
export function callAway(match) {
  noteWayBack(match);
  openMatch(match);
}

/** Opens each match that becomes the player's activity while this page is open, whatever screen they are on. */
export function followNewMatches() {
  /** @type {string | null | undefined} undefined until the first welcome, whose match is not new */
  let known;
  pushed.listen((message) => {
    if (message.type !== 'welcome' && message.type !== 'activity') return;
    const match = liveMatch();
    if (match && known !== undefined && match !== known) (isStarting ? openMatch : callAway)(match);
    known = match;
  });
}

/** Starts the player's activity, and goes to it. @param {() => Promise<Ok>} start */
async function takeUp(start) {
  await ensurePlayer();
  if (!(await makeWay())) return;
  isStarting = true;
  const reply = await start()
    .catch((error) => {
      // The first copy worked, and only its reply was lost.
      if (refusedWith(error, 'busy', 'no_such_room') && error.resent && session.activity) return null;
      throw error;
    })
    .finally(() => (isStarting = false));
  const match = reply?.match ?? liveMatch();
  if (match) openMatch(match);
  else go('/waiting');
}

/** Sends a command that starts a match or a room, and goes to it. @param {Command} command */
export const begin = (command) => takeUp(() => send(command));

/** @param {Terms} terms */
export const beginSearch = (terms) => takeUp(() => joinQueue(terms));

/** Searches for a rated battle, by way of an account if need be. @param {string} [ruleset] in place of the preferred ones */
export async function playRanked(ruleset) {
  if ((await currentPlayer())?.guest === false)
    await beginSearch(ruleset ? { rulesets: [ruleset], rated: true } : preferredTerms(true));
  else go(ruleset ? `/register/ranked/${ruleset}` : '/register/ranked');
}

/** @param {Room} room */
export async function joinRoom({ code, host, days }) {
  if (!days) return begin({ type: 'room_join', code }).catch(blameOn(host.id));
  await ensurePlayer();
  const { match } = await send({ type: 'room_join', code }).catch(blameOn(host.id));
  if (match) openMatch(match);
}

/** @param {Activity} activity */
export async function stopWaiting(activity) {
  await (activity.kind === 'queue' ? cancelSearch() : send({ type: 'room_cancel' }));
}

/** A player has one activity at a time. @returns {Promise<boolean>} whether they have none now */
export async function makeWay() {
  const activity = pressingActivity();
  if (!activity) return true;
  const back = t('busy.return');
  const { why, onward } = wayOutOf(activity);
  const answer = await ask(t(`busy.${activity.kind}`), h('p', {}, why), ...onward, back);
  if (answer === back) go(activityRoute(activity));
  if (!onward.includes(answer)) return false;
  await (activity.kind === 'match' ? setAside(activity.match) : stopWaiting(activity));
  return true;
}

/** @param {Activity} activity @returns {{ why: string, onward: string[] }} */
function wayOutOf(activity) {
  if (activity.kind !== 'match') return { why: t('busy.one_at_a_time'), onward: [t('busy.drop')] };
  const battle = session.battles.get(activity.match);
  if (battle?.created.rules.timer) return { why: t('busy.finish_first'), onward: [] };
  const mayBeClaimed = battle && opponentIn(battle) && !battle.created.days;
  return { why: t(mayBeClaimed ? 'busy.park.claimable' : 'busy.park.hint'), onward: [t('busy.park')] };
}

/** @param {string} match */
async function setAside(match) {
  // One that has ended while the question was open is out of the way too.
  await send({ type: 'park', match }).catch((error) => refusedWith(error, 'ended') || Promise.reject(error));
}
