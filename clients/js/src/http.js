// Requests to the API, and their failures as typed errors.
import { LinkError, RefusedError } from './errors.js';

/** Several times the longest replay. */
const LONGEST_LINE = 16 * 2 ** 20;

/** @typedef {'GET' | 'POST' | 'PUT' | 'DELETE'} Method */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/** @typedef {{ limit?: number, cursor?: string | null }} Page `cursor` is the `next` of the page before */

/** A route's path, with its parts escaped. @param {TemplateStringsArray} strings @param {...(string | number)} parts */
export function path(strings, ...parts) {
  const escaped = parts.map((part) => {
    // A URL would read these as another route.
    if (typeof part === 'number' || (typeof part === 'string' && !/^\.{0,2}$/.test(part)))
      return encodeURIComponent(part);
    throw new TypeError(`${strings.join('…')} needs a name or an id, not ${JSON.stringify(part)}`);
  });
  return String.raw(strings, ...escaped);
}

export class Http {
  /** @param {string} server @param {string | null} token @param {number} timeoutMs */
  constructor(server, token, timeoutMs) {
    if (!/^https?:\/\//i.test(server) || !URL.canParse(server)) {
      throw new TypeError(`the server must be an address such as http://127.0.0.1:8080, not ${JSON.stringify(server)}`);
    }
    const { origin, pathname } = new URL(server);
    this.server = origin + pathname.replace(/\/*$/, '/');
    this.token = token;
    this.timeoutMs = timeoutMs;
  }

  /** @template T @param {string} route @param {Query} [query] @returns {Promise<T>} */
  get(route, query) {
    return this.send('GET', withQuery(route, query));
  }

  /** @template [T=void] @param {Method} method @param {string} route @param {object} [body] @returns {Promise<T>} */
  async send(method, route, body) {
    const response = await this.#call(method, route, body, AbortSignal.timeout(this.timeoutMs));
    if (response.status === 204) return /** @type {T} */ (undefined);
    return this.parse(await response.text().catch((cause) => this.#fail(cause)));
  }

  /** A long answer's text, in pieces. The time limit is on each. @param {string} route @returns {AsyncGenerator<string, void>} */
  async *stream(route) {
    const request = new AbortController();
    /** @template T @param {Promise<T>} step */
    const inTime = (step) => {
      const limit = setTimeout(() => request.abort(new Error('it timed out')), this.timeoutMs);
      return step.finally(() => clearTimeout(limit));
    };
    try {
      const reader = (await inTime(this.#call('GET', route, undefined, request.signal))).body?.getReader();
      const decoder = new TextDecoder();
      while (reader) {
        const { done, value } = await inTime(reader.read()).catch((cause) => this.#fail(cause));
        if (done) return;
        yield decoder.decode(value, { stream: true });
      }
    } finally {
      request.abort();
    }
  }

  /** @template T @param {string} route one that answers in NDJSON @returns {AsyncGenerator<T, void>} */
  async *lines(route) {
    let partial = '';
    for await (const piece of this.stream(route)) {
      const lines = piece.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      for (const line of lines) if (line) yield this.parse(line);
      if (partial.length > LONGEST_LINE) throw new LinkError(`${this.server} sent a line that is too long`);
    }
    if (partial) yield this.parse(partial);
  }

  /** @template T @param {string} text @returns {T} */
  parse(text) {
    try {
      return JSON.parse(text);
    } catch (cause) {
      throw new LinkError(`${this.server} did not answer in JSON`, { cause });
    }
  }

  /** @param {Method} method @param {string} route @param {object | undefined} body @param {AbortSignal} signal */
  async #call(method, route, body, signal) {
    const headers = new Headers();
    if (this.token) headers.set('Authorization', `Bearer ${this.token}`);
    if (body) headers.set('Content-Type', 'application/json');
    const options = { method, headers, body: body && JSON.stringify(body), signal };
    const response = await fetch(`${this.server}api/v1${route}`, options).catch((cause) => this.#fail(cause));
    if (response.ok) return response;
    const { status } = response;
    const problem = await response.json().catch(() => null);
    if (!problem?.code) throw new LinkError(`${this.server} answered ${status}, and not as a Deepsix server does`);
    const waitMs = Number(response.headers.get('Retry-After')) * 1000 || null;
    throw new RefusedError({ ...problem, message: problem.detail, retry_after_ms: waitMs }, status);
  }

  /** @param {Error} cause @returns {never} */
  #fail(cause) {
    // Node's own message is only "fetch failed".
    const detail = (cause.cause instanceof Error && cause.cause.message) || cause.message;
    throw new LinkError(`no answer from ${this.server}: ${detail}`, { cause });
  }
}

/** @param {string} route @param {Query} [query] */
export function withQuery(route, query = {}) {
  const given = Object.entries(query).flatMap(([key, value]) => (value == null ? [] : [[key, String(value)]]));
  return given.length ? `${route}?${new URLSearchParams(given)}` : route;
}
