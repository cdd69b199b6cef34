// What surrounds every screen: the masthead and the banners.
import { icon } from '../art/icons.js';
import { t } from '../i18n/messages.js';
import { session } from '../net/session.js';
import { siteChanged } from '../net/site.js';
import { connectionBanner, reminderBanner } from './banners.js';
import { challengeBanner } from './challenge-banner.js';
import { button, link } from './controls.js';
import { fill, focusOn, h, setText } from './dom.js';
import { entryBanner } from './entry-banner.js';
import { noticeBanner } from './notice-banner.js';
import { noticeRegions } from './notices.js';
import { prefer, preferences, preferencesChanged } from './preferences.js';
import { recoveryBanner } from './recovery-offer.js';
import { outlet } from './router.js';
import { announcementBanner, pauseBanner } from './site-banners.js';
import { siteName } from './site.js';
import { staffLink } from './staff.js';

const BANNERS = [
  connectionBanner,
  announcementBanner,
  pauseBanner,
  challengeBanner,
  reminderBanner,
  entryBanner,
  noticeBanner,
  recoveryBanner,
];

let life = new AbortController();

/** Builds it, or builds it again in another language. */
export function buildShell() {
  life.abort();
  life = new AbortController();
  const { signal } = life;
  const header = h('header');
  fill(document.body, header, outlet, noticeRegions);
  const skip = button(t('nav.skip'), () => focusOn(outlet), { class: 'button skip' });
  const banners = BANNERS.map((banner) => banner(signal));
  fill(header, skip, masthead(signal), banners);
}

/** @param {AbortSignal} signal */
function wordmark(signal) {
  const name = h('span');
  function update() {
    setText(name, siteName());
    name.classList.toggle('own', siteName() !== t('app.name'));
  }
  siteChanged.listen(update, signal);
  update();
  return link([icon('anchor'), name], '/', 'wordmark');
}

/** @param {AbortSignal} signal */
function masthead(signal) {
  const name = h('span');
  const showName = () => setText(name, session.player?.guest === false ? session.player.name : t('account.sign_in'));
  session.changed.listen(showName, signal);
  showName();
  const mute = () => prefer({ sound: !preferences.sound });
  const sound = button('', mute, { class: 'mute', 'aria-label': t('nav.sound') });
  const applyPreferences = () => {
    document.documentElement.dataset.theme = preferences.theme;
    sound.setAttribute('aria-pressed', String(preferences.sound));
    fill(sound, icon(preferences.sound ? 'sound' : 'muted'));
  };
  preferencesChanged.listen(applyPreferences, signal);
  applyPreferences();
  const links = [
    staffLink([icon('seal'), h('span', {}, t('staff.console'))], '/console', 'staff', signal),
    link([icon('trophy'), h('span', {}, t('leaderboards.title'))], '/leaderboards'),
    link([icon('help'), h('span', {}, t('help.title'))], '/help'),
    link([icon('sliders'), h('span', {}, t('settings.title'))], '/settings'),
    link([icon('person'), name], '/account'),
  ];
  return h('div', { class: 'masthead' }, wordmark(signal), h('nav', { 'aria-label': t('nav.main') }, links, sound));
}
