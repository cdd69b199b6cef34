// The console's routes, and the frame around its screens.
/** @import { Child } from '../ui/dom.js' */
/** @import { Screen } from '../ui/router.js' */
import { t } from '../i18n/messages.js';
import { noSuchPage } from '../net/refusal.js';
import { ownRole } from '../net/role.js';
import { loadAssets } from '../ui/assets.js';
import { h } from '../ui/dom.js';
import { tabs } from '../ui/lists.js';
import { redirect } from '../ui/router.js';
import { activityScreen } from './screens/activity.js';
import { battleScreen } from './screens/battle.js';
import { invitesScreen } from './screens/invites.js';
import { logScreen } from './screens/log.js';
import { namedScreen, playersScreen } from './screens/players.js';
import { recordScreen } from './screens/record.js';
import { reportsScreen } from './screens/reports.js';
import { siteScreen } from './screens/site.js';

/** What goes under the tabs. @typedef {(segments: string[], signal: AbortSignal) => Promise<Child>} Section */

const TABS = /** @type {const} */ (['reports', 'players', 'activity', 'invites', 'log', 'site']);

/** @type {Record<string, Section>} */
const SECTIONS = {
  reports: reportsScreen,
  players: playersScreen,
  player: recordScreen,
  named: namedScreen,
  activity: activityScreen,
  invites: invitesScreen,
  log: logScreen,
  site: siteScreen,
};

/** @param {string} name */
const isOffered = (name) => name !== 'site' || ownRole() === 'admin';

/** @type {Screen} */
export async function consoleScreen([name = 'reports', ...segments], signal) {
  await loadAssets('console');
  if (name === 'battle') return battleScreen(segments, signal);
  if (!Object.hasOwn(SECTIONS, name)) throw noSuchPage();
  if (!isOffered(name)) {
    redirect('/console');
    return h('div');
  }
  const bar = tabs(
    t('staff.console'),
    TABS.filter(isOffered).map((tab) => [`/console/${tab}`, t(`console.tab.${tab}`)]),
    `/console/${name}`,
  );
  return h('div', { class: 'console stack' }, bar, await SECTIONS[name](segments, signal));
}
