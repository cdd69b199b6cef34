// Offers a recovery code to one who has just chosen a password. It is a banner, so it holds nothing up.
import { Emitter } from '../client/emitter.js';
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { session } from '../net/session.js';
import { actions, button, copy } from './controls.js';
import { fill, h } from './dom.js';
import { currentRoute, go } from './router.js';
import { settle } from './settle.js';

/** After this the password is asked for again, since somebody else may be at the device. */
const PASSWORD_KEPT_MS = 5 * 60_000;
/** A battle needs the whole of a phone's screen. */
const BATTLE_ROUTES = /^\/(match|watch)/;

/** @typedef {{ player?: string, password?: string, code?: string }} Offer */

/** It is never stored. @type {Offer | null} */
let offer = null;
/** @type {Emitter} */
const offerChanged = new Emitter();

/** @param {Offer | null} next */
function setOffer(next) {
  offer = next;
  offerChanged.emit();
}

/** @param {string} password */
export function offerRecoveryCode(password) {
  /** @type {Offer} */
  const made = { player: session.player?.id, password };
  setTimeout(() => delete made.password, PASSWORD_KEPT_MS);
  setOffer(made);
}

export const withdrawRecoveryOffer = () => setOffer(null);

/** @param {Offer} accepted */
async function accept({ player, password }) {
  try {
    if (password) return setOffer({ player, ...(await request('POST', '/me/recovery-code', { password })) });
  } catch (error) {
    if (!refusedWith(error, 'bad_credentials')) throw error;
  }
  withdrawRecoveryOffer();
  go('/account/recovery');
}

/** @param {Offer} due */
function describe(due) {
  const { code } = due;
  const close = button(t(code ? 'recovery.saved' : 'recovery.later'), withdrawRecoveryOffer, { class: 'button quiet' });
  const act = code ? button(t('action.copy'), () => copy(code)) : button(t('recovery.get'), () => accept(due));
  return [
    h('p', {}, t(code ? 'recovery.keep' : 'recovery.offer')),
    code && h('code', { class: 'secret' }, code),
    actions(act, close),
  ];
}

/** @param {AbortSignal} signal */
export function recoveryBanner(signal) {
  const banner = h('div', { class: 'banner recovery', role: 'status' });
  /** @type {Offer | null} */
  let shown = null;
  function update() {
    if (offer?.player !== session.player?.id) offer = null;
    const due = BATTLE_ROUTES.test(currentRoute()) ? null : offer;
    if (due === shown) return;
    shown = due;
    const hadFocus = banner.contains(document.activeElement);
    fill(banner, due && describe(due));
    if (hadFocus) banner.querySelector('button')?.focus();
    settle();
  }
  offerChanged.listen(update, signal);
  session.changed.listen(update, signal);
  window.addEventListener('hashchange', update, { signal });
  update();
  return banner;
}
