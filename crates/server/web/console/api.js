// The routes under /admin. A refusal for want of a role closes the console.
import { get, request } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { forgetRole } from '../net/role.js';

/** @param {unknown} error @returns {never} */
function noticeLostRole(error) {
  if (refusedWith(error, 'role_needed')) forgetRole();
  throw error;
}

/** @template T @param {string} path @param {Record<string, string | null>} [query] @returns {Promise<T>} */
export const read = (path, query) => /** @type {Promise<T>} */ (get(`/admin${path}`, query)).catch(noticeLostRole);

/** @template T @param {'POST' | 'PUT' | 'DELETE'} method @param {string} path @param {object} body @returns {Promise<T>} */
export const write = (method, path, body) =>
  /** @type {Promise<T>} */ (request(method, `/admin${path}`, body)).catch(noticeLostRole);
