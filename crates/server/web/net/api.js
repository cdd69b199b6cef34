import { Emitter } from './emitter.js';
import { Refusal, backOff, isShed, unreachable } from './refusal.js';
import { device } from './storage.js';

const REQUEST_LIMIT_MS = 20_000;
/** A read that is shed is tried again unseen, but not for so long that the page seems to hang. */
const QUIET_RETRIES = 2;
const LONGEST_QUIET_WAIT_MS = 3_000;

/** @returns {string | null} */
export const storedToken = () => device.load('token', null);

/** Fires when the server no longer knows the stored token. @type {Emitter} */
export const tokenRefused = new Emitter();

/** @param {string} path @returns {URL} */
export const apiUrl = (path) => new URL(`api/v1${path}`, location.href);

/**
 * @template T
 * @param {'GET' | 'POST' | 'PUT' | 'DELETE'} method @param {string} path @param {object} [body]
 * @returns {Promise<T>}
 */
export async function request(method, path, body) {
  const token = storedToken();
  const headers = new Headers();
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (body) headers.set('Content-Type', 'application/json');
  const signal = AbortSignal.timeout(REQUEST_LIMIT_MS);
  const options = { method, headers, body: body && JSON.stringify(body), signal };
  const response = await fetch(apiUrl(path), options).catch(() => Promise.reject(unreachable()));
  const answer = await response.json().catch(() => null);
  if (response.ok && (answer || response.status === 204)) return answer;
  if (!answer?.code) throw unreachable();
  if (answer.code === 'unauthorized' && token && token === storedToken()) tokenRefused.emit();
  throw new Refusal({ ...answer, retry_after_ms: Number(response.headers.get('Retry-After')) * 1000 });
}

/** @template T @param {string} path @param {Record<string, string | null>} [query] @returns {Promise<T>} */
export async function get(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  for (let refusals = 0; ; refusals++) {
    try {
      return await request('GET', String(search) ? `${path}?${search}` : path);
    } catch (error) {
      if (!isShed(error) || refusals === QUIET_RETRIES || error.waitMs > LONGEST_QUIET_WAIT_MS) throw error;
      await backOff(error, refusals);
    }
  }
}
