// What the operator has set: the site's name, who gets in, and any announcement or pause.
/** @import { Site } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { get, storedToken } from './api.js';
import { pushed } from './socket.js';

/** For a page with no socket, to which nothing is pushed. */
const READ_EVERY_MS = 60_000;

/** Until the server has answered it is a default server's, so that nothing need wait. @type {Site} */
export let site = { name: '', sign_up: 'open', guests: true, providers: [], paused: false };
/** @type {Emitter} */
export const siteChanged = new Emitter();

let isKnown = false;
let pushes = 0;
/** @type {Promise<void> | null} */
let reading = null;

/** @param {Site} next */
function change(next) {
  site = next;
  siteChanged.emit();
}

async function read() {
  const pushesBefore = pushes;
  /** @type {Site} */
  const answer = await get('/site');
  isKnown = true;
  // A push that came meanwhile may be newer than the answer.
  change(pushes === pushesBefore ? answer : { ...answer, announcement: site.announcement, paused: site.paused });
}

const readOnce = () => (reading ??= read().finally(() => (reading = null)));

/** Reads it afresh. After a failure the page goes on with what it has. */
export const rereadSite = () => readOnce().catch(() => {});

/** For a screen that would be wrong without the server's answer. */
export async function untilSiteKnown() {
  if (!isKnown) await readOnce();
}

/** The providers through which a newcomer can get an account. */
export const signUpProviders = () => site.providers.filter(({ admits }) => admits || site.sign_up !== 'closed');

export const takesNewAccounts = () => site.sign_up !== 'closed' || signUpProviders().length > 0;

export function followSite() {
  pushed.listen((message) => {
    // After a welcome the server tells only what is set, and not what was withdrawn while the page had no socket.
    if (message.type === 'welcome' && (!isKnown || site.announcement || site.paused)) rereadSite();
    if (message.type !== 'site') return;
    pushes++;
    change({ ...site, announcement: message.announcement ?? undefined, paused: message.paused });
  });
  const keepUp = () => document.hidden || (isKnown && storedToken()) || rereadSite();
  setInterval(keepUp, READ_EVERY_MS);
  document.addEventListener('visibilitychange', keepUp);
  rereadSite();
}
