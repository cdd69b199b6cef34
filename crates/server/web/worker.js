// The service worker. It only answers a tap on a notification: nothing is cached, so an upgrade leaves nothing stale.

/**
 * As much of a worker's world as is used here. TypeScript's own description of it clashes with the page's.
 * @typedef {object} WorkerScope
 * @property {(type: string, listener: (event: NotificationClick) => void) => void} addEventListener
 * @property {{ matchAll: (query: object) => Promise<Tab[]>, openWindow: (url: string) => Promise<unknown> }} clients
 * @typedef {{ notification: Notification, waitUntil: (work: Promise<unknown>) => void }} NotificationClick
 * @typedef {{ url: string, focus: () => Promise<unknown> }} Tab
 */
const scope = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

/** @param {string} address */
async function show(address) {
  const tabs = await scope.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const tab = tabs.find(({ url }) => url === address) ?? tabs[0];
  await (tab ? tab.focus() : scope.clients.openWindow(address));
}

scope.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});
