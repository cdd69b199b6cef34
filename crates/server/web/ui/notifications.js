// The device's notifications, for a turn or a pairing while no tab is in view.
/** @import { MatchEvent } from '../types.js' */
import { t } from '../i18n/messages.js';
import { liveMatch, ownSeat, session } from '../net/session.js';
import { pushed } from '../net/socket.js';
import { preferences } from './preferences.js';
import { addressOf } from './router.js';

/** A lock that every tab in view holds. */
const IN_VIEW = 'deepsix.in-view';
const TAG = 'deepsix.battle';

/** They need HTTPS, and on iOS an installed page. */
export const canNotify = () => 'Notification' in window && 'serviceWorker' in navigator;

export const notifies = () => preferences.notify && canNotify() && Notification.permission === 'granted';

/** @returns {Promise<boolean>} whether the player and the browser agreed */
export async function allowNotifications() {
  if ((await Notification.requestPermission()) !== 'granted') return false;
  await worker();
  return true;
}

/** Phones show a notification only through a service worker. */
async function worker() {
  await navigator.serviceWorker.register('worker.js');
  return navigator.serviceWorker.ready;
}

/** @param {string} title @param {string} match */
async function notify(title, match) {
  if (!document.hidden || !notifies()) return;
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name === IN_VIEW)) return;
  // One tag, so that a new notification replaces the last, and another tab's.
  const options = { tag: TAG, renotify: true, icon: 'icons/icon-192.png', data: addressOf(`/match/${match}`) };
  await (await worker()).showNotification(title, options);
}

async function clearNotifications() {
  const registration = await navigator.serviceWorker.getRegistration();
  for (const shown of (await registration?.getNotifications({ tag: TAG })) ?? []) shown.close();
}

function trackVisibility() {
  let release = () => {};
  function update() {
    release();
    if (document.hidden) return;
    const hidden = new Promise((resolve) => (release = () => resolve(null)));
    // Both are refused where the player has blocked the site's storage, and then nothing is shown either.
    Promise.allSettled([navigator.locks.request(IN_VIEW, { mode: 'shared' }, () => hidden), clearNotifications()]);
  }
  document.addEventListener('visibilitychange', update);
  update();
}

/** Names the move that the player owes after an event, if the event says. @param {MatchEvent} event */
function moveOwed(event) {
  const seat = session.created && ownSeat(session.created);
  const state = seat !== null && 'next' in event && event.next?.seats[seat];
  return state && state.shots > 0 ? `${liveMatch()} ${state.step}` : null;
}

export function notifyOfBattles() {
  if (!canNotify()) return;
  trackVisibility();
  let wasWaiting = false;
  session.changed.listen(() => {
    const match = liveMatch();
    const offered = session.offers.size > 0;
    if (match && wasWaiting) notify(t('notify.paired'), match);
    wasWaiting = !match && (session.activity !== null || offered);
  });
  /** @type {string | null} */
  let told = null;
  pushed.listen((message) => {
    if (message.type !== 'events' || message.match !== liveMatch() || session.created?.mode === 'local') return;
    const latest = message.events.at(-1);
    const owed = latest && moveOwed(latest);
    if (!owed || owed === told) return;
    told = owed;
    notify(t('turn.yours'), message.match);
  });
}
