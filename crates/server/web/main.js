import { t } from './i18n/messages.js';
import { trackAbsences } from './net/absences.js';
import { tokenRefused } from './net/api.js';
import { followUpgrades } from './net/edition.js';
import { trackRefunds } from './net/refunds.js';
import { startSession } from './net/session.js';
import { accountScreen, registerScreen } from './screens/account.js';
import { campaignScreen } from './screens/campaign.js';
import { dailyScreen } from './screens/daily.js';
import { eventsScreen } from './screens/events.js';
import { helpScreen } from './screens/help.js';
import { homeScreen } from './screens/home.js';
import { joinScreen } from './screens/join.js';
import { matchScreen } from './screens/match.js';
import { replayScreen } from './screens/replay.js';
import { settingsScreen } from './screens/settings.js';
import { setupScreen } from './screens/setup.js';
import { waitingScreen } from './screens/waiting.js';
import { followLanguage, loadPreferredLanguage } from './ui/language.js';
import { lazy } from './ui/lazy.js';
import { toast } from './ui/notices.js';
import { notifyOfBattles } from './ui/notifications.js';
import { followNewMatches } from './ui/play.js';
import { followOtherTabs } from './ui/preferences.js';
import { refresh, startRouter } from './ui/router.js';
import { resumeSearches } from './ui/search.js';
import { ignoreEarlyInput } from './ui/settle.js';
import { buildShell } from './ui/shell.js';
import { wakeSoundOnTouch } from './ui/sound.js';
import { trackResults } from './ui/unseen-results.js';

await loadPreferredLanguage();
buildShell();
// Before the session, whose changes redraw the screens that show absences.
trackAbsences();
startSession();
ignoreEarlyInput();
wakeSoundOnTouch();
followUpgrades();
followOtherTabs();
followLanguage(() => {
  buildShell();
  refresh();
});
followNewMatches();
resumeSearches();
trackResults();
trackRefunds();
notifyOfBattles();
tokenRefused.listen(() => {
  toast(t('fault.unauthorized'));
  refresh();
});
startRouter({
  '': homeScreen,
  account: accountScreen,
  campaign: campaignScreen,
  daily: dailyScreen,
  events: eventsScreen,
  help: helpScreen,
  join: joinScreen,
  leaderboards: lazy(async () => (await import('./screens/leaderboards.js')).leaderboardsScreen),
  match: matchScreen,
  player: lazy(async () => (await import('./screens/profile.js')).profileScreen),
  register: registerScreen,
  replay: replayScreen,
  seasons: lazy(async () => (await import('./screens/seasons.js')).seasonsScreen),
  settings: settingsScreen,
  setup: setupScreen,
  waiting: waitingScreen,
});
