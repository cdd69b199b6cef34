// Starting something, and following the server to wherever it puts the player.
/** @import { Activity, Command } from '../types.js' */
import { ensurePlayer, session } from '../net/session.js';
import { pushed, send } from '../net/socket.js';
import { load, save } from '../net/storage.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { showError } from './notices.js';
import { currentRoute, go, redirect } from './router.js';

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
    const match = message.activity?.kind === 'match' ? message.activity.match : null;
    if (match && known !== undefined && match !== known) openMatch(match);
    known = match;
  });
}

/** A search ends with its socket. This takes it up again after a reload or a lost connection. */
export function resumeSearches() {
  pushed.listen((message) => {
    if (message.type !== 'welcome' && message.type !== 'activity') return;
    const lost =
      message.type === 'welcome' && !message.activity && load('search', /** @type {Command | null} */ (null));
    if (lost && currentRoute() === '/waiting') return void send(lost).catch(showError);
    const ticket = message.activity?.kind === 'queue' ? message.activity : null;
    save('search', ticket && { type: 'queue_join', ruleset: ticket.ruleset, rated: ticket.rated });
  });
}

/** Sends a command that starts a match, a search or a room, and goes to it. @param {Command} command */
export async function begin(command) {
  await ensurePlayer();
  if (session.activity && !(await giveUp(session.activity))) return;
  const { match } = await send(command);
  if (match) openMatch(match);
  else if (session.activity?.kind !== 'match') go('/waiting');
}

/** @param {Activity} activity */
export function stopWaiting(activity) {
  return send({ type: activity.kind === 'queue' ? 'queue_leave' : 'room_cancel' });
}

/** A player has one activity at a time. @param {Activity} activity @returns {Promise<boolean>} whether they gave it up */
async function giveUp(activity) {
  const back = 'Return to it';
  if (activity.kind === 'match') {
    const answer = await ask('You have a battle under way', h('p', {}, 'Finish it before you start another.'), back);
    if (answer) go(activityRoute(activity));
    return false;
  }
  const title = activity.kind === 'queue' ? 'You are looking for an opponent' : 'Your invitation is still open';
  const answer = await ask(title, h('p', {}, 'You can wait for one battle at a time.'), 'Drop it and go on', back);
  if (answer === back) go(activityRoute(activity));
  if (!answer || answer === back) return false;
  await stopWaiting(activity);
  return true;
}
