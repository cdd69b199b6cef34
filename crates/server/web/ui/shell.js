// What surrounds every screen: the masthead, the connection banner and the way back to an activity.
import { icon } from '../art/icons.js';
import { session } from '../net/session.js';
import { linkDown } from '../net/socket.js';
import { button, link } from './controls.js';
import { fill, focusOn, h, setText } from './dom.js';
import { noticeRegions } from './notices.js';
import { activityRoute } from './play.js';
import { prefer, preferences, preferencesChanged } from './preferences.js';
import { currentRoute, outlet } from './router.js';

const REMINDERS = {
  match: 'You have a battle under way.',
  queue: 'You are looking for an opponent.',
  room: 'Your invitation is still open.',
};

export function buildShell() {
  const skip = button('Skip to the content', () => focusOn(outlet), { class: 'button skip' });
  fill(document.body, h('header', {}, skip, masthead(), connectionBanner(), reminder()), outlet, noticeRegions);
}

function masthead() {
  const name = h('span', {}, 'Sign in');
  session.changed.listen(() =>
    setText(name, session.player && !session.player.guest ? session.player.name : 'Sign in'),
  );
  const sound = button('', () => prefer({ sound: !preferences.sound }), { class: 'mute', 'aria-label': 'Sound' });
  const applyPreferences = () => {
    document.documentElement.dataset.theme = preferences.theme;
    sound.setAttribute('aria-pressed', String(preferences.sound));
    fill(sound, icon(preferences.sound ? 'sound' : 'muted'));
  };
  preferencesChanged.listen(applyPreferences);
  applyPreferences();
  const links = [
    link([icon('trophy'), h('span', {}, 'Leaderboards')], '/leaderboards'),
    link([icon('help'), h('span', {}, 'How to play')], '/help'),
    link([icon('sliders'), h('span', {}, 'Settings')], '/settings'),
    link([icon('person'), name], '/account'),
  ];
  const home = link([icon('anchor'), 'Deepsix'], '/', 'wordmark');
  return h('div', { class: 'masthead' }, home, h('nav', { 'aria-label': 'Main' }, links, sound));
}

function connectionBanner() {
  const banner = h('p', { class: 'banner offline', role: 'status' });
  linkDown.listen((down) => setText(banner, down ? 'Connection lost. Reconnecting…' : ''));
  return banner;
}

function reminder() {
  const banner = h('p', { class: 'banner' });
  const update = () => {
    const { activity } = session;
    const away = activity && currentRoute() !== activityRoute(activity);
    fill(banner, away && [REMINDERS[activity.kind], ' ', link('Return', activityRoute(activity))]);
  };
  session.changed.listen(update);
  window.addEventListener('hashchange', update);
  return banner;
}
