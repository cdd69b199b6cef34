// Changes to an account that may have worked although their answer was lost. Signing in tells whether they did.
/** @import { Grant, Player } from '../types.js' */
import { get, request, storedToken } from './api.js';
import { Refusal, refusedWith } from './refusal.js';
import { adopt } from './session.js';

/** @typedef {{ name: string, password: string }} Login */

/** The name in the latest change that went unanswered. @type {string | null} */
let unanswered = null;

/** @param {Login} credentials @returns {Promise<Grant>} */
export const signIn = (credentials) => request('POST', '/tokens', credentials);

/** @param {unknown} error @param {string} name @param {string} repeatCode what a repeat of the change is refused with */
function mayHaveWorked(error, name, repeatCode) {
  if (refusedWith(error, 'unavailable')) unanswered = name;
  return unanswered === name && refusedWith(error, 'unavailable', repeatCode);
}

/** @param {Login} credentials @param {string} [invite] @returns {Promise<Grant>} */
export async function register(credentials, invite) {
  try {
    return await request('POST', '/accounts', { ...credentials, invite });
  } catch (error) {
    if (refusedWith(error, 'already_registered')) return signInAgain(credentials);
    if (!mayHaveWorked(error, credentials.name, 'name_taken')) throw error;
    return signIn(credentials).catch(() => Promise.reject(error));
  }
}

/** For a token whose guest has become an account, perhaps under other credentials than these. @param {Login} credentials */
async function signInAgain(credentials) {
  /** @type {{ player: Player }} */
  const { player } = await get('/me');
  adopt({ token: String(storedToken()), player });
  try {
    return await signIn(credentials);
  } catch (error) {
    if (!refusedWith(error, 'bad_credentials')) throw error;
    throw new Refusal({ code: error.code, reason: 'registered_earlier', params: { name: player.name } });
  }
}

/** @param {Login} credentials with the new password @param {string} code @returns {Promise<Grant>} */
export async function recover(credentials, code) {
  const { name, password } = credentials;
  try {
    return await request('POST', '/recoveries', { name, code, new_password: password });
  } catch (error) {
    if (!mayHaveWorked(error, name, 'bad_credentials')) throw error;
    return signIn(credentials).catch(() => Promise.reject(error));
  }
}

/** @param {string} name @param {string | undefined} password @param {string} newPassword */
export async function changePassword(name, password, newPassword) {
  try {
    await request('PUT', '/me/password', { password, new_password: newPassword });
  } catch (error) {
    if (!mayHaveWorked(error, name, 'bad_credentials')) throw error;
    await signIn({ name, password: newPassword }).then(adopt, () => Promise.reject(error));
  }
  unanswered = null;
}
