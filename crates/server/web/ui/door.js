// What stands in for the game when a visitor may not play: they are banned, or must sign in first.
/** @import { Screen } from './router.js' */
import { storedToken } from '../net/api.js';
import { site, siteChanged } from '../net/site.js';
import { ban, banned } from '../net/socket.js';
import { lazy } from './lazy.js';
import { currentRoute, refresh, setStandIns } from './router.js';

const OPEN_TO_ALL = ['about', 'help', 'settings'];
const WAYS_IN = ['account', 'provider', 'recover', 'register'];
/** The server shows these to anybody. */
const RECORDS = ['leaderboards', 'player', 'replay', 'seasons'];

const bannedScreen = lazy(async () => (await import('../screens/banned.js')).bannedScreen);
const landingScreen = lazy(async () => (await import('../screens/landing.js')).landingScreen);

/** @param {string} name a route's first segment @returns {Screen | null} */
function standInFor(name) {
  if (OPEN_TO_ALL.includes(name)) return null;
  if (ban) return bannedScreen;
  return site.guests || storedToken() || WAYS_IN.includes(name) || RECORDS.includes(name) ? null : landingScreen;
}

export function watchDoor() {
  setStandIns(standInFor);
  let hadGuests = site.guests;
  banned.listen(refresh);
  siteChanged.listen(() => {
    const isNews = site.guests !== hadGuests;
    hadGuests = site.guests;
    // Any other screen may hold something half typed.
    if (isNews && !storedToken() && (site.guests || standInFor(currentRoute().split('/')[1]))) refresh();
  });
}
