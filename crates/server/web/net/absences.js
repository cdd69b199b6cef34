// Since when each player of the match under way has been offline, as far as this page can vouch.
import { liveMatch } from './session.js';
import { linkDown, pushed, serverNow } from './socket.js';

/** @type {{ match: string, since: (number | null)[] } | null} */
let known = null;

/** @param {string} match @param {number} seat @returns {number | null} the server's time */
export const offlineSince = (match, seat) => (known?.match === match ? known.since[seat] : null);

export function trackAbsences() {
  pushed.listen((message) => {
    if (message.type !== 'presence') return;
    const { match, online } = message;
    // A match that is only watched must not displace the player's own.
    if (match !== liveMatch() && known?.match === liveMatch()) return;
    known = { match, since: online.map((there, seat) => (there ? null : (offlineSince(match, seat) ?? serverNow()))) };
  });
  // They may come and go while this page is cut off.
  linkDown.listen(() => (known = null));
}
