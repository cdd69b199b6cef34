// Starting something, and following the server to wherever it puts the player.
/** @import { Activity, Command } from '../types.js' */
import { t } from '../i18n/messages.js';
import { refusedWith } from '../net/refusal.js';
import { currentPlayer, ensurePlayer, liveMatch, session } from '../net/session.js';
import { pushed, send } from '../net/socket.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { prefer } from './preferences.js';
import { currentRoute, go, redirect } from './router.js';
import { cancelSearch } from './search.js';

/** @param {Activity} activity */
export function activityRoute(activity) {
  return activity.kind === 'match' ? `/match/${activity.match}` : '/waiting';
}

/** Shows a match. The back button skips the screens that only led up to it. @param {string} match */
export function openMatch(match) {
  (/^\/(waiting|join)/.test(currentRoute()) ? redirect : go)(`/match/${match}`);
}

/** Opens each match that begins while this page is open, whatever screen the player is on. */
export function followNewMatches() {
  /** @type {string | null | undefined} undefined until the first welcome, whose match is not new */
  let known;
  pushed.listen((message) => {
    if (message.type !== 'welcome' && message.type !== 'activity') return;
    const match = liveMatch();
    if (match && known !== undefined && match !== known) openMatch(match);
    known = match;
  });
}

/** Sends a command that starts a match, a search or a room, and goes to it. @param {Command} command */
export async function begin(command) {
  await ensurePlayer();
  if (!(await makeWay())) return;
  const reply = await send(command).catch((error) => {
    // The first copy worked, and only its reply was lost.
    if (refusedWith(error, 'busy', 'no_such_room') && error.resent && session.activity) return null;
    throw error;
  });
  const match = reply?.match ?? liveMatch();
  if (match) openMatch(match);
  else go('/waiting');
}

/** Searches for a rated battle, by way of an account if need be. @param {string} ruleset */
export async function playRanked(ruleset) {
  prefer({ ruleset });
  if ((await currentPlayer())?.guest === false) await begin({ type: 'queue_join', ruleset, rated: true });
  else go('/register/ranked');
}

/** @param {Activity} activity */
export async function stopWaiting(activity) {
  await (activity.kind === 'queue' ? cancelSearch() : send({ type: 'room_cancel' }));
}

/** A player has one activity at a time. @returns {Promise<boolean>} whether they have none now */
export async function makeWay() {
  const { activity } = session;
  if (!activity) return true;
  const back = t('busy.return');
  const drop = t('busy.drop');
  const title = t(`busy.${activity.kind}`);
  const answer = await (activity.kind === 'match'
    ? ask(title, h('p', {}, t('busy.finish_first')), back)
    : ask(title, h('p', {}, t('busy.one_at_a_time')), drop, back));
  if (answer === back) go(activityRoute(activity));
  if (answer !== drop) return false;
  await stopWaiting(activity);
  return true;
}
