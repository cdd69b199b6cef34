import { Emitter } from '../client/emitter.js';
import { backOffMs, isShed, pause } from '../client/faults.js';
import { Refusal, unreachable } from './refusal.js';
import { device } from './storage.js';

const REQUEST_LIMIT_MS = 20_000;
const FILE_LIMIT_MS = 10 * 60_000;
/** A read that is shed is tried again unseen, but not for so long that the page seems to hang. */
const QUIET_RETRIES = 2;
const LONGEST_QUIET_WAIT_MS = 3_000;

/** @returns {string | null} */
export const storedToken = () => device.load('token', null);

/** Fires when the server no longer knows the stored token. @type {Emitter} */
export const tokenRefused = new Emitter();

/** @param {string} path @returns {URL} */
const apiUrl = (path) => new URL(`api/v1${path}`, location.href);

/** @typedef {'GET' | 'POST' | 'PUT' | 'DELETE'} Method */

/** @param {Method} method @param {string} path @param {object | undefined} body @param {number} limitMs @returns {Promise<Response>} a successful one */
async function call(method, path, body, limitMs) {
  const token = storedToken();
  const headers = new Headers();
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (body) headers.set('Content-Type', 'application/json');
  const options = { method, headers, body: body && JSON.stringify(body), signal: AbortSignal.timeout(limitMs) };
  const response = await fetch(apiUrl(path), options).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  const fault = await response.json().catch(() => null);
  if (!fault?.code) throw unreachable();
  if (fault.code === 'unauthorized' && token && token === storedToken()) tokenRefused.emit();
  throw new Refusal({ ...fault, retry_after_ms: Number(response.headers.get('Retry-After')) * 1000 });
}

/** @template T @param {Method} method @param {string} path @param {object} [body] @returns {Promise<T>} */
export async function request(method, path, body) {
  const response = await call(method, path, body, REQUEST_LIMIT_MS);
  const answer = await response.json().catch(() => null);
  if (!answer && response.status !== 204) throw unreachable();
  return answer;
}

/** All of an answer that may be long, unparsed. @param {string} path */
export async function getFile(path) {
  const response = await call('GET', path, undefined, FILE_LIMIT_MS);
  return response.blob().catch(() => Promise.reject(unreachable()));
}

/** @template T @param {string} path @param {Record<string, string | null>} [query] @returns {Promise<T>} */
export async function get(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  for (let refusals = 0; ; refusals++) {
    try {
      return await request('GET', String(search) ? `${path}?${search}` : path);
    } catch (error) {
      if (!(error instanceof Refusal) || !isShed(error)) throw error;
      if (refusals === QUIET_RETRIES || error.waitMs > LONGEST_QUIET_WAIT_MS) throw error;
      await pause(backOffMs(error.waitMs, refusals));
    }
  }
}
