import { t } from './i18n/messages.js';
import { trackAbsences } from './net/absences.js';
import { tokenRefused } from './net/api.js';
import { trackChallenges } from './net/challenges.js';
import { followUpgrades } from './net/edition.js';
import { trackEntries } from './net/entries.js';
import { trackNotices } from './net/player-notices.js';
import { catchProviderAnswer } from './net/provider-return.js';
import { trackRole } from './net/role.js';
import { startSession } from './net/session.js';
import { followSite } from './net/site.js';
import { homeScreen } from './screens/home.js';
import { settingsScreen } from './screens/settings.js';
import { waitingScreen } from './screens/waiting.js';
import { tellOfChallenges } from './ui/challenges.js';
import { watchDoor } from './ui/door.js';
import { alertEntrants } from './ui/entry-alerts.js';
import { followLanguage, loadPreferredLanguage } from './ui/language.js';
import { lazy, mayPlay } from './ui/lazy.js';
import { toast } from './ui/notices.js';
import { notifyOfBattles } from './ui/notifications.js';
import { followNewMatches } from './ui/play.js';
import { followOtherTabs } from './ui/preferences.js';
import { refresh, startRouter } from './ui/router.js';
import { resumeSearches } from './ui/search.js';
import { ignoreEarlyInput } from './ui/settle.js';
import { buildShell } from './ui/shell.js';
import { wakeSoundOnTouch } from './ui/sound.js';
import { staffOnly } from './ui/staff.js';
import { trackResults } from './ui/unseen-results.js';

catchProviderAnswer();
// It is read beside the catalogue, and the first screen doesn't wait for it.
followSite();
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
trackNotices();
trackChallenges();
trackEntries();
trackRole();
tellOfChallenges();
notifyOfBattles();
alertEntrants();
tokenRefused.listen(() => {
  toast(t('fault.unauthorized'));
  refresh();
});
watchDoor();
startRouter({
  '': homeScreen,
  about: lazy(async () => (await import('./screens/about.js')).aboutScreen),
  account: lazy(async () => (await import('./screens/account.js')).accountScreen),
  campaign: lazy(async () => (await import('./screens/campaign.js')).campaignScreen),
  console: staffOnly(lazy(async () => (await import('./console/console.js')).consoleScreen)),
  daily: lazy(async () => (await import('./screens/daily.js')).dailyScreen),
  events: lazy(async () => (await import('./screens/events.js')).eventsScreen),
  help: lazy(async () => (await import('./screens/help.js')).helpScreen),
  invitation: lazy(async () => (await import('./screens/invitation.js')).invitationScreen),
  join: lazy(async () => (await import('./screens/join.js')).joinScreen),
  leaderboards: lazy(async () => (await import('./screens/leaderboards.js')).leaderboardsScreen),
  match: lazy(async () => (await import('./screens/match.js')).matchScreen, mayPlay()),
  player: lazy(async () => (await import('./screens/profile.js')).profileScreen),
  players: lazy(async () => (await import('./screens/players.js')).playersScreen),
  provider: lazy(async () => (await import('./screens/provider.js')).providerScreen),
  recover: lazy(async () => (await import('./screens/recover.js')).recoverScreen),
  register: lazy(async () => (await import('./screens/register.js')).registerScreen),
  replay: lazy(async () => (await import('./screens/replay.js')).replayScreen),
  review: lazy(async () => (await import('./review/routes.js')).reviewScreen),
  seasons: lazy(async () => (await import('./screens/seasons.js')).seasonsScreen),
  settings: settingsScreen,
  setup: lazy(async () => (await import('./screens/setup.js')).setupScreen),
  tournament: lazy(async () => (await import('./tournaments/routes.js')).tournamentScreen),
  tournaments: lazy(async () => (await import('./tournaments/routes.js')).tournamentsScreen),
  waiting: waitingScreen,
  watch: lazy(async () => (await import('./screens/watch.js')).watchScreen),
});
