// Commands and their replies, across reconnections, and the server's time.
/** @import { Command, Ok, ServerMessage } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { Histories } from '../client/histories.js';
import { Link } from '../client/link.js';
import { apiUrl, storedToken, tokenRefused } from './api.js';
import { Refusal, backOff, isShed, refusedWith, unreachable } from './refusal.js';

const OFFLINE_LIMIT_MS = 10_000;
const PROBE_LIMIT_MS = 8_000;
const RETRY_MOVE_MS = 1_000;

/** The server takes each of these once however often it comes, so they wait for as long as the link is down. */
const MOVES = ['ready', 'fire', 'radar', 'resign', 'claim'];
/** A resent move gets these when its first copy worked, or the battle has moved on. The events tell which. */
const OVERTAKEN = ['stale_step', 'already_sealed', 'wrong_phase'];

/** Everything that the server sends, replies apart. @type {Emitter<ServerMessage>} */
export const pushed = new Emitter();
/** Whether the link is wanted but down. @type {Emitter<boolean>} */
export const linkDown = new Emitter();
/** Fires when the server turns the stored token away for a ban. @type {Emitter} */
export const banned = new Emitter();

/** @type {Map<unknown, { resolve: (ok: Ok) => void, reject: (error: Error) => void }>} */
const awaitingReply = new Map();
const histories = new Histories();
/** Aborts when the token changes: a command is never resent as somebody else. */
let identity = new AbortController();
let lastId = 0;
let clockOffsetMs = 0;
/** Why the server turned the latest socket away, if it said. @type {Refusal | null} */
export let helloRefusal = null;
/** While it stands there is no link, and every command fails with it. @type {Refusal | null} */
export let ban = null;

export const link = new Link({
  open: () => new WebSocket(apiUrl('/ws').href.replace(/^http/, 'ws')),
  // Any answer but a server's error will do, since a proxy may not pass this route on.
  probe: () =>
    fetch('readyz', { cache: 'no-store', signal: AbortSignal.timeout(PROBE_LIMIT_MS) }).then(
      ({ status }) => status < 500,
      () => false,
    ),
  received,
  lost() {
    failUnanswered();
    linkDown.emit(true);
    helloRefusal = null;
  },
});

export const serverNow = () => Date.now() + clockOffsetMs;

/** Opens a fresh link with the stored token, or closes the link if there is none. */
export function connect() {
  ban = null;
  relink(storedToken());
}

/** @param {string | null} token */
function relink(token) {
  identity.abort();
  identity = new AbortController();
  failUnanswered();
  if (token) return link.start(token);
  link.stop();
  linkDown.emit(false);
}

/** A link seldom outlives a change of network, or a phone's sleep. */
export function checkLinkOnWaking() {
  window.addEventListener('online', () => link.check());
  window.addEventListener('offline', () => link.check());
  document.addEventListener('visibilitychange', () => document.hidden || link.check());
}

function failUnanswered() {
  for (const { reject } of awaitingReply.values()) reject(unreachable());
  awaitingReply.clear();
}

/** @param {Refusal} refusal */
function noteBan(refusal) {
  ban = refusal;
  relink(null);
  banned.emit();
}

/** @param {ServerMessage} message */
function received(message) {
  if ('now' in message && message.now) clockOffsetMs = message.now - Date.now();
  if (message.type === 'error' && !link.online) {
    // Its code is `unauthorized`, which would pass for a dead token.
    if (message.reason === 'banned') return noteBan(new Refusal({ ...message, code: 'banned' }));
    if (message.code === 'unauthorized') return tokenRefused.emit();
    if (message.code === 'rate_limited') helloRefusal = new Refusal({ ...message, retry_after_ms: null });
    return;
  }
  if (message.type === 'ok' || message.type === 'error') {
    const waiter = awaitingReply.get(message.id);
    awaitingReply.delete(message.id);
    if (message.type === 'ok') waiter?.resolve(message);
    else waiter?.reject(new Refusal(message));
  } else {
    histories.note(message);
    if (message.type === 'welcome') linkDown.emit(false);
    pushed.emit(message);
  }
  if (awaitingReply.size) link.keepWaiting();
}

/**
 * Resolves once the server has said welcome. A move waits however long that takes, and for any events that are due of its match.
 * @param {string} [moveIn] the match @returns {Promise<void>}
 */
export async function untilOnline(moveIn) {
  const isReady = () => link.online && (!moveIn || histories.isChecked(moveIn) || histories.needsWatch(moveIn));
  if (isReady()) return;
  if (ban) throw ban;
  const waiting = new AbortController();
  const { signal } = waiting;
  const limit = moveIn ? undefined : setTimeout(() => waiting.abort(), OFFLINE_LIMIT_MS);
  try {
    await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(unreachable()));
      identity.signal.addEventListener('abort', () => reject(ban ?? new Refusal({ code: 'unauthorized' })), { signal });
      pushed.listen(() => isReady() && resolve(null), signal);
    });
  } finally {
    clearTimeout(limit);
    waiting.abort();
  }
}

/** Sends a command once, if the link is up. @param {Command} command @returns {Promise<Ok>} */
export function sendOnce(command) {
  if (!link.online) return Promise.reject(unreachable());
  return new Promise((resolve, reject) => {
    /** @param {Ok} ok */
    const answered = (ok) => {
      if (command.type === 'watch' && ok.seq) histories.noteLatest(command.match, ok.seq);
      resolve(ok);
    };
    awaitingReply.set(++lastId, { resolve: answered, reject });
    link.send({ ...command, id: lastId });
  });
}

/** Resolves once this link has shown whether the match's history is still the one that was heard. @param {string} match */
async function untilChecked(match) {
  const { signal } = identity;
  for (let refusals = 0; ;) {
    await untilOnline(match);
    if (histories.isChecked(match)) return;
    try {
      await sendOnce({ type: 'watch', match, after: (histories.of(match)?.seq ?? 1) - 1 });
    } catch (error) {
      if (isShed(error) || refusedWith(error, 'unavailable')) await backOff(error, refusals++);
      else if (refusedWith(error, 'not_found')) histories.noteLatest(match, 0);
      else throw error;
    }
    if (signal.aborted) throw new Refusal({ code: 'unauthorized' });
  }
}

/** Sends a command, and sends it again if the link dies before its reply. @param {Command} command @returns {Promise<Ok>} */
export async function send(command) {
  const isMove = MOVES.includes(command.type);
  const match = isMove && 'match' in command ? command.match : null;
  const history = match ? histories.of(match) : undefined;
  const { signal } = identity;
  for (let resent = false; ; resent = true) {
    await (match ? untilChecked(match) : untilOnline());
    // Its `step` may be due in the new history too, on a board that the player has not seen.
    if (history?.isLost) return {};
    try {
      return await sendOnce(command);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      error.resent = resent;
      if (isMove && resent && OVERTAKEN.includes(error.code)) return {};
      const mayRetry = isMove ? error.code === 'unavailable' : error.reason === 'unreachable' && !resent;
      if (mayRetry && link.online) await new Promise((resolve) => setTimeout(resolve, RETRY_MOVE_MS));
      if (!mayRetry || signal.aborted) throw error;
    }
  }
}
