// The buttons that lead to a provider.
/** @import { Errand } from '../net/provider-trips.js' */
/** @import { Provider } from '../types.js' */
import { t } from '../i18n/messages.js';
import { beginTrip } from '../net/provider-trips.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { currentRoute } from '../ui/router.js';
import { settle } from '../ui/settle.js';
import { maySignIn } from './entrance.js';

/** @param {Provider} provider @param {Errand} errand @param {string} [password] */
export async function leaveFor(provider, errand, password) {
  if (!(await maySignIn())) return;
  const here = currentRoute();
  const url = await beginTrip(provider, errand, password);
  // One who tired of a slow provider, and went on to something else, is left there.
  if (currentRoute() !== here) return;
  settle();
  location.assign(url);
}

/** @param {Provider[]} providers @param {Errand} errand */
export function providerButtons(providers, errand) {
  const label = errand.purpose === 'confirm' ? 'provider.confirm' : 'provider.sign_in';
  const buttons = providers.map((each) => button(t(label, { provider: each.name }), () => leaveFor(each, errand)));
  return buttons.length > 0 && h('div', { class: 'providers' }, buttons);
}

/** @param {Provider[]} providers @param {string[]} [aim] */
export const signInButtons = (providers, aim) =>
  providerButtons(providers, { purpose: 'sign_in', from: currentRoute(), aim });
