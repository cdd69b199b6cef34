// The device's notifications, for a turn, a pairing or a challenge while no tab is in view.
import { remember } from '../client/recent.js';
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { challengeArrived, challengeClosed } from '../net/challenges.js';
import { opponentIn } from '../net/own-battles.js';
import { liveMatch, session } from '../net/session.js';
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

/** @param {string} title @param {string} route */
export async function notify(title, route) {
  if (!document.hidden || !notifies()) return;
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name === IN_VIEW)) return;
  // One tag, so that a new notification replaces the last, and another tab's.
  const options = { tag: TAG, renotify: true, icon: 'icons/icon-192.png', data: addressOf(route) };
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

/** @type {string | null} */
let lastPairing = null;

/** A tournament's battle that ends a search is a pairing twice over, and is told once. @param {string} match */
function notifyOfPairing(match) {
  if (match !== lastPairing) notify(t('notify.paired'), `/match/${match}`);
  lastPairing = match;
}

function notifyOfPairings() {
  let wasWaiting = false;
  session.changed.listen(() => {
    const match = liveMatch();
    const offered = session.offers.size > 0;
    const battle = session.battles.get(match);
    const isCalled = battle?.created.tournament && battle.owed === 'fleet';
    if (match && (wasWaiting || isCalled)) notifyOfPairing(match);
    wasWaiting = !match && (session.activity !== null || offered);
  });
  challengeClosed.listen(({ challenge: { from, days }, match }) => {
    if (match && !days && from.id === session.player?.id) notifyOfPairing(match);
  });
}

function notifyOfTurns() {
  /** The latest move told of in each battle. Earlier ones come again after each welcome. @type {Map<string, { owed: unknown, time: number }>} */
  const told = new Map();
  session.changed.listen(() => {
    for (const battle of session.battles.all) {
      const { id, owed, time, created } = battle;
      const last = told.get(id);
      if (owed === null || created.mode === 'local' || (last && (last.owed === owed || last.time > time))) continue;
      remember(told, id, { owed, time });
      const opponent = opponentIn(battle);
      if (id === liveMatch() && owed !== 'fleet') notify(t('turn.yours'), `/match/${id}`);
      // A live battle's start is told as a pairing.
      else if (opponent && (owed !== 'fleet' || created.days))
        notify(t('banner.your_move', { name: playerName(opponent) }), `/match/${id}`);
    }
  });
}

export function notifyOfBattles() {
  if (!canNotify()) return;
  trackVisibility();
  notifyOfPairings();
  notifyOfTurns();
  challengeArrived.listen(({ from }) => notify(t('join.title', { name: playerName(from) }), '/players'));
}
