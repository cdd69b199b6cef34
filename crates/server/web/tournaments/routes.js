// The routes of tournaments. Their words and styles are fetched with them.
/** @import { Screen } from '../ui/router.js' */
import { noSuchPage } from '../net/refusal.js';
import { loadAssets } from '../ui/assets.js';
import { staffOnly } from '../ui/staff.js';
import { battlesScreen } from './screens/battles.js';
import { createScreen } from './screens/create.js';
import { editScreen } from './screens/edit.js';
import { listScreen } from './screens/list.js';
import { liveScreen } from './screens/live.js';

/** @param {Record<string, Screen>} screens @param {number} at the segment that names one @returns {Screen} */
const oneOf = (screens, at) => async (segments, signal) => {
  const name = segments[at] ?? '';
  if (!Object.hasOwn(screens, name)) throw noSuchPage();
  await loadAssets('tournaments');
  return screens[name](segments, signal);
};

export const tournamentsScreen = oneOf({ '': listScreen, new: createScreen }, 0);

export const tournamentScreen = oneOf({ '': liveScreen, battles: battlesScreen, edit: staffOnly(editScreen) }, 1);
