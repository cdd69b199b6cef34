// What surrounds every screen: the masthead and the banners.
import { icon } from '../art/icons.js';
import { t } from '../i18n/messages.js';
import { session } from '../net/session.js';
import { connectionBanner, refundBanner, reminderBanner } from './banners.js';
import { challengeBanner } from './challenge-banner.js';
import { button, link } from './controls.js';
import { fill, focusOn, h, setText } from './dom.js';
import { noticeRegions } from './notices.js';
import { prefer, preferences, preferencesChanged } from './preferences.js';
import { outlet } from './router.js';

let life = new AbortController();

/** Builds it, or builds it again in another language. */
export function buildShell() {
  life.abort();
  life = new AbortController();
  const { signal } = life;
  const header = h('header');
  fill(document.body, header, outlet, noticeRegions);
  const skip = button(t('nav.skip'), () => focusOn(outlet), { class: 'button skip' });
  const banners = [connectionBanner, challengeBanner, reminderBanner, refundBanner].map((banner) => banner(signal));
  fill(header, skip, masthead(signal), banners);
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
    link([icon('trophy'), h('span', {}, t('leaderboards.title'))], '/leaderboards'),
    link([icon('help'), h('span', {}, t('help.title'))], '/help'),
    link([icon('sliders'), h('span', {}, t('settings.title'))], '/settings'),
    link([icon('person'), name], '/account'),
  ];
  const home = link([icon('anchor'), h('span', {}, t('app.name'))], '/', 'wordmark');
  return h('div', { class: 'masthead' }, home, h('nav', { 'aria-label': t('nav.main') }, links, sound));
}
