// The one WebSocket: it says hello, matches replies to commands, keeps the server's time, and reconnects.
/** @import { Command, Ok, ServerMessage } from '../types.js' */
import { Refusal, apiUrl, storedToken, tokenRefused, unreachable } from './api.js';
import { Emitter } from './emitter.js';

const PATIENCE_MS = 10_000;
const PING_EVERY_MS = 20_000;
const MAX_BACKOFF_MS = 4_000;

/** Everything that the server sends, replies apart. @type {Emitter<ServerMessage>} */
export const pushed = new Emitter();
/** Whether the link is wanted but down. @type {Emitter<boolean>} */
export const linkDown = new Emitter();

/** @type {Map<unknown, { resolve: (ok: Ok) => void, reject: (error: Error) => void }>} */
const awaitingReply = new Map();
/** @type {WebSocket | null} */
let socket = null;
let welcomed = false;
let failures = 0;
let lastId = 0;
let clockOffsetMs = 0;
/** The one thing that is due next: a retry, a ping, or giving up on a silent link. */
let timer = 0;

export const serverNow = () => Date.now() + clockOffsetMs;
export const isOnline = () => welcomed;

/** @param {() => void} action @param {number} delayMs */
function schedule(action, delayMs) {
  clearTimeout(timer);
  timer = window.setTimeout(action, delayMs);
}

/** Opens a fresh link with the stored token, or closes the link if there is none. */
export function connect() {
  hangUp();
  const token = storedToken();
  if (!token) return linkDown.emit(false);
  const opened = new WebSocket(apiUrl('/ws').href.replace(/^http/, 'ws'));
  opened.onopen = () => opened.send(JSON.stringify({ type: 'hello', token }));
  opened.onmessage = ({ data }) => receive(JSON.parse(data));
  opened.onclose = retry;
  socket = opened;
  schedule(retry, PATIENCE_MS);
}

function hangUp() {
  clearTimeout(timer);
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }
  socket = null;
  welcomed = false;
  for (const { reject } of awaitingReply.values()) reject(unreachable());
  awaitingReply.clear();
}

// Close code 1008 may mean a flood as well as a dead token, so the next hello is left to tell them apart.
function retry() {
  hangUp();
  linkDown.emit(true);
  schedule(connect, Math.min(MAX_BACKOFF_MS, 400 * 2 ** failures++) * (0.75 + Math.random() / 2));
}

// A page cannot see the server's Ping frames, so it needs its own to notice a dead link.
function ping() {
  schedule(retry, PATIENCE_MS);
  socket?.send(JSON.stringify({ type: 'ping' }));
}

/** @param {ServerMessage} message */
function receive(message) {
  schedule(ping, PING_EVERY_MS);
  if ('now' in message && message.now) clockOffsetMs = message.now - Date.now();
  if (message.type === 'error' && !welcomed && ['unauthorized', 'banned'].includes(message.code)) {
    return tokenRefused.emit();
  }
  if (message.type === 'ok' || message.type === 'error') {
    const waiter = awaitingReply.get(message.id);
    awaitingReply.delete(message.id);
    if (message.type === 'ok') waiter?.resolve(message);
    else waiter?.reject(new Refusal(message.code, message.message, message.retry_after_ms));
    return;
  }
  if (message.type === 'welcome') {
    welcomed = true;
    failures = 0;
    linkDown.emit(false);
  }
  pushed.emit(message);
}

/** Resolves once the server has said welcome. @returns {Promise<void>} */
export function untilOnline() {
  if (welcomed) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const patience = AbortSignal.timeout(PATIENCE_MS);
    patience.onabort = () => reject(unreachable());
    pushed.listen((message) => message.type === 'welcome' && resolve(), patience);
    tokenRefused.listen(() => reject(new Refusal('unauthorized', 'You have been signed out.')), patience);
  });
}

/** @param {Command} command @returns {Promise<Ok>} */
export async function send(command) {
  await untilOnline();
  return new Promise((resolve, reject) => {
    awaitingReply.set(++lastId, { resolve, reject });
    socket?.send(JSON.stringify({ ...command, id: lastId }));
  });
}
