// The page's one channel to the server, as the holder of the stored token.
/** @import * as Wire from '../../../../schemas/protocol.js' */
/** @import { Command, Ok } from '../types.js' */
import { Channel } from '../client/channel.js';
import { Emitter } from '../client/emitter.js';
import { REWOUND } from '../client/faults.js';
import { storedToken, tokenRefused } from './api.js';
import { Refusal, refusedWith } from './refusal.js';

const OFFLINE_LIMIT_MS = 10_000;

export const channel = new Channel({
  server: location.href,
  open: (url) => new WebSocket(url),
  refuse: (fault, resent = false) => Object.assign(new Refusal(fault), { resent }),
  patienceMs: OFFLINE_LIMIT_MS,
});
export const { link, pushed } = channel;

/** Whether the link is wanted but down. @type {Emitter<boolean>} */
export const linkDown = new Emitter();
/** Fires when the server turns the stored token away for a ban. @type {Emitter} */
export const banned = new Emitter();
/** Why the server turned the latest socket away, if it said. @type {Refusal | null} */
export let helloRefusal = null;
/** While it stands there is no link, and every command fails with it. @type {Refusal | null} */
export let ban = null;

channel.down.listen((down) => {
  linkDown.emit(down);
  helloRefusal = null;
});

channel.turnedAway.listen((fault) => {
  if (fault.reason === 'banned') {
    // Its code is `unauthorized`, which would pass for a dead token.
    ban = new Refusal({ ...fault, code: 'banned' });
    channel.stop(ban);
    banned.emit();
  } else if (fault.code === 'unauthorized') tokenRefused.emit();
  else if (fault.code === 'rate_limited') helloRefusal = new Refusal({ ...fault, retry_after_ms: null });
});

export const serverNow = () => channel.now();
export const untilOnline = () => channel.untilOnline();

/** Opens a fresh link with the stored token, or closes the link if there is none. */
export function connect() {
  ban = null;
  const token = storedToken();
  if (token) channel.start(token);
  else channel.stop(null);
}

/** A link seldom outlives a change of network, or a phone's sleep. */
export function checkLinkOnWaking() {
  window.addEventListener('online', () => link.check());
  window.addEventListener('offline', () => link.check());
  document.addEventListener('visibilitychange', () => document.hidden || link.check());
}

/** Sends a command once, if the link is up. @param {Command} command */
export const sendOnce = (command) => channel.sendOnce(/** @type {Wire.Command} */ (command));

/** Sends a command, and sends it again if the link dies before its reply. @param {Command} command @returns {Promise<Ok>} */
export async function send(command) {
  try {
    return await channel.send(/** @type {Wire.Command} */ (command));
  } catch (error) {
    // The match's screen tells of that.
    if (refusedWith(error, REWOUND.code)) return {};
    throw error;
  }
}
