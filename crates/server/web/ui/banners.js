// What the player must know on any screen: a lost connection, and business that waits elsewhere.
/** @import { Child } from './dom.js' */
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { opponentIn } from '../net/own-battles.js';
import { session } from '../net/session.js';
import { helloRefusal, linkDown } from '../net/socket.js';
import { button, link } from './controls.js';
import { fill, h, setText } from './dom.js';
import { activityRoute, pressingActivity } from './play.js';
import { currentRoute } from './router.js';
import { cancelSearch } from './search.js';
import { settle } from './settle.js';
import { markSeen, resultSeen, unseenResult } from './unseen-results.js';

/** @param {AbortSignal} signal */
export function connectionBanner(signal) {
  const banner = h('p', { class: 'banner offline', role: 'status' });
  linkDown.listen((down) => setText(banner, down ? (helloRefusal?.message ?? t('link.lost')) : ''), signal);
  return banner;
}

/** @typedef {{ news: string, action: string, route: string, other?: [label: string, act: () => unknown] }} Reminder */

/** @returns {Reminder | null} */
function mostPressing() {
  const activity = pressingActivity();
  if (activity?.kind === 'queue')
    return {
      news: t('banner.queue'),
      action: t('banner.show'),
      route: '/waiting',
      other: [t('search.stop'), cancelSearch],
    };
  if (activity)
    return { news: t(`banner.${activity.kind}`), action: t('banner.return'), route: activityRoute(activity) };
  const offered = [...session.offers.keys()].at(-1);
  if (offered) return { news: t('banner.rematch'), action: t('banner.offer'), route: `/match/${offered}` };
  const ended = unseenResult();
  if (!ended) return moveOwedElsewhere();
  return {
    news: t('banner.ended'),
    action: t('banner.result'),
    route: `/match/${ended}`,
    other: [t('banner.dismiss'), () => markSeen(ended)],
  };
}

/** A parked battle in which somebody waits for the player. The computer can wait unmentioned. @returns {Reminder | null} */
function moveOwedElsewhere() {
  for (const battle of session.battles.all) {
    const [opponent, route] = [opponentIn(battle), `/match/${battle.id}`];
    if (opponent && battle.owed !== null && route !== currentRoute())
      return { news: t('banner.your_move', { name: playerName(opponent) }), action: t('own.open'), route };
  }
  return null;
}

/** @param {Reminder} reminder @returns {Child} */
function describe({ news, action, route, other }) {
  return [h('span', {}, news), link(action, route), other && button(...other, { class: 'button quiet' })];
}

/** @param {AbortSignal} signal */
export function reminderBanner(signal) {
  const banner = h('p', { class: 'banner', role: 'status' });
  let shown = '';
  function update() {
    const reminder = mostPressing();
    const due = reminder && reminder.route !== currentRoute() ? reminder : null;
    const key = due ? due.news + due.route : '';
    if (key === shown) return;
    shown = key;
    fill(banner, due && describe(due));
    // It moves the screen under it.
    settle();
  }
  session.changed.listen(update, signal);
  resultSeen.listen(update, signal);
  window.addEventListener('hashchange', update, { signal });
  update();
  return banner;
}
