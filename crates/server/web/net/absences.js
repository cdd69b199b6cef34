// Since when each player of a match has been offline, as far as this page can vouch.
import { remember } from '../client/recent.js';
import { linkDown, pushed, serverNow } from './socket.js';

/** By match, and then by seat. @type {Map<string, (number | null)[]>} */
const known = new Map();

/** @param {string} match @param {number} seat @returns {number | null} the server's time */
export const offlineSince = (match, seat) => known.get(match)?.[seat] ?? null;

export function trackAbsences() {
  pushed.listen((message) => {
    if (message.type !== 'presence') return;
    const { match, online } = message;
    const since = online.map((there, seat) => (there ? null : (offlineSince(match, seat) ?? serverNow())));
    remember(known, match, since);
  });
  // They may come and go while this page is cut off.
  linkDown.listen(() => known.clear());
}
