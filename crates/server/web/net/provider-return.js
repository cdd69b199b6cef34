// A provider sends the browser back with its answer in the query. The screen at #/provider takes it from there.
import { tab } from './storage.js';

/** @typedef {{ code: string | null, state: string | null, iss: string | null, error: string | null }} ProviderAnswer */

/** Moves the answer out of the address, and so out of the history and of any link that is copied. */
export function catchProviderAnswer() {
  const query = new URLSearchParams(location.search);
  const [code, state, iss, error] = ['code', 'state', 'iss', 'error'].map((name) => query.get(name));
  if (!error && !(code && state)) return;
  history.replaceState(null, '', `${location.pathname}#/provider`);
  tab.save('providerAnswer', { code, state, iss, error });
}

/** It is given once. */
export function takeProviderAnswer() {
  const answer = tab.load('providerAnswer', /** @type {ProviderAnswer | null} */ (null));
  tab.save('providerAnswer', null);
  return answer;
}
