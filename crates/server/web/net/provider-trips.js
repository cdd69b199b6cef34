// A trip to a provider and back. The page is unloaded meanwhile, so the tab's storage carries what it must remember.
/** @import { Grant, Provider } from '../types.js' */
/** @import { ProviderAnswer } from './provider-return.js' */
import { request } from './api.js';
import { Refusal } from './refusal.js';
import { tab } from './storage.js';

/**
 * @typedef {object} Errand
 * @property {'sign_in' | 'link' | 'confirm'} purpose
 * @property {string} from the route to come back to
 * @property {string[]} [aim] what a sign-in was for
 */
/**
 * `newName` is there once the provider has vouched for somebody who has no account.
 * @typedef {Errand & { flow: string, provider: Provider, newName?: string }} Trip
 * @typedef {{ outcome: 'signed_in' | 'new' | 'linked' | 'confirmed', session?: Grant, suggested_name?: string }} Outcome
 */

export const currentTrip = () => tab.load('providerTrip', /** @type {Trip | null} */ (null));

/** @param {Trip | null} trip */
const saveTrip = (trip) => tab.save('providerTrip', trip);

/** @param {Provider} provider @param {Errand} errand @param {string} [password] @returns {Promise<string>} the address to open */
export async function beginTrip(provider, errand, password) {
  /** @type {{ flow: string, url: string }} */
  const { flow, url } = await request('POST', '/oidc/flows', {
    provider: provider.id,
    purpose: errand.purpose,
    password,
  });
  saveTrip({ ...errand, flow, provider });
  return url;
}

/** Hands the provider's answer to the server, which takes one for each trip. @param {Trip} trip @param {ProviderAnswer} answer */
export async function endTrip(trip, { code, state, iss, error }) {
  saveTrip(null);
  if (error) {
    const reason = error === 'access_denied' ? 'provider_declined' : 'provider_refused';
    throw new Refusal({ code: 'bad_credentials', reason });
  }
  /** @type {Outcome} */
  const result = await request('POST', '/oidc/callbacks', { flow: trip.flow, code, state, iss });
  if (result.outcome === 'new') saveTrip({ ...trip, newName: result.suggested_name ?? '' });
  return result;
}

/** @param {Trip} trip @param {string} name @param {string} [invite] */
export async function registerAfterTrip({ flow }, name, invite) {
  /** @type {Grant} */
  const grant = await request('POST', '/oidc/accounts', { flow, name, invite });
  saveTrip(null);
  return grant;
}
