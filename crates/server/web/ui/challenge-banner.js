// One challenge at a time, however many stand. The players' screen lists them all.
/** @import { Challenge } from '../types.js' */
import { playerName, rulesInBrief } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { cancelChallenge, challengesChanged, incomingChallenges, outgoingChallenges } from '../net/challenges.js';
import { session } from '../net/session.js';
import { acceptChallenge } from './challenges.js';
import { actions, button, link, primary } from './controls.js';
import { fill, h, setText } from './dom.js';
import { settle } from './settle.js';

/** What a challenge says, and its buttons. @param {Challenge} challenge */
export function describeChallenge(challenge) {
  const { id, from, to } = challenge;
  const cancel = () => cancelChallenge(challenge);
  const isOwn = from.id === session.player?.id;
  return {
    key: id,
    title: isOwn ? t('challenge.waiting', { name: playerName(to) }) : t('join.title', { name: playerName(from) }),
    detail: rulesInBrief(challenge),
    controls: () =>
      isOwn
        ? [button(t('challenge.withdraw'), cancel)]
        : [primary(t('challenge.accept'), () => acceptChallenge(challenge)), button(t('challenge.decline'), cancel)],
  };
}

/** @param {AbortSignal} signal */
export function challengeBanner(signal) {
  const banner = h('div', { class: 'banner challenge', role: 'status' });
  // Read out, a count that rises would repeat the whole banner.
  const more = link('', '/players');
  more.setAttribute('aria-live', 'off');
  /** @type {Challenge | undefined} */
  let shown;
  function update() {
    // The player's own challenge of days may stand for a week, and needs no watching.
    const due = [...incomingChallenges(), ...outgoingChallenges().filter(({ days }) => !days)];
    const [first] = due;
    more.hidden = due.length < 2;
    setText(more, t('challenge.more', { count: due.length - 1 }));
    if (first?.id === shown?.id) return;
    shown = first;
    const { title, detail, controls } = first ? describeChallenge(first) : {};
    fill(banner, controls && [h('p', {}, h('b', {}, title), h('small', {}, detail)), actions(controls(), more)]);
    settle();
  }
  challengesChanged.listen(update, signal);
  update();
  return banner;
}
