import { capitalise, duration } from '../game/words.js';
import { Emitter } from './emitter.js';
import { load } from './storage.js';

/** An error whose message is fit to show. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {number | null} [retryAfterMs] */
  constructor(code, message, retryAfterMs) {
    const sentence = capitalise(message)
      .replace(/`([^`]*)`/g, '“$1”')
      .replace(/[^.!?]$/, '$&.');
    super(retryAfterMs ? `${sentence} Try again in ${duration(retryAfterMs)}.` : sentence);
    this.code = code;
  }
}

/** @param {unknown} error @param {...string} codes */
export function refusedWith(error, ...codes) {
  return error instanceof Refusal && codes.includes(error.code);
}

export const unreachable = () => new Refusal('unavailable', 'The server cannot be reached. Try again in a moment.');

/** @returns {string | null} */
export const storedToken = () => load('token', null);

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
  const options = { method, headers, body: body && JSON.stringify(body), signal: AbortSignal.timeout(20_000) };
  const response = await fetch(apiUrl(path), options).catch(() => Promise.reject(unreachable()));
  const answer = await response.json().catch(() => null);
  if (response.ok && (answer || response.status === 204)) return answer;
  if (!answer?.code) throw unreachable();
  if (answer.code === 'unauthorized' && token && token === storedToken()) tokenRefused.emit();
  throw new Refusal(answer.code, answer.detail ?? answer.code, Number(response.headers.get('Retry-After')) * 1000);
}

/** @template T @param {string} path @param {Record<string, string | null>} [query] @returns {Promise<T>} */
export function get(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  return request('GET', String(search) ? `${path}?${search}` : path);
}
