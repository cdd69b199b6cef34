// A search for an opponent, or an open invitation. The match opens by itself when it begins.
/** @import { Activity, Room } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { matchTitle } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { minutesAndSeconds } from '../match/clock.js';
import { get } from '../net/api.js';
import { currentPlayer, session } from '../net/session.js';
import { serverNow } from '../net/socket.js';
import { actions, button, copy, link, primary, shareButton } from '../ui/controls.js';
import { every, fill, focusOn, h, setText } from '../ui/dom.js';
import { showError } from '../ui/notices.js';
import { openMatch, stopWaiting } from '../ui/play.js';
import { addressOf, redirect, setTitle } from '../ui/router.js';
import { settle } from '../ui/settle.js';
import { roomRules } from './join.js';

/** @type {Screen} */
export async function waitingScreen(_, signal) {
  await currentPlayer();
  const element = h('section', { class: 'card narrow centred stack' });
  const elapsed = h('span', { class: 'clock', role: 'timer' });
  let shown = '';
  function update() {
    const { activity } = session;
    if (signal.aborted || shown === JSON.stringify(activity)) return;
    shown = JSON.stringify(activity);
    if (activity?.kind === 'match') return openMatch(activity.match);
    fill(element, !activity ? idle() : activity.kind === 'room' ? invitation(activity) : search(activity, elapsed));
    setTitle(element.querySelector('h1')?.textContent ?? '');
    focusOn(element);
    if (element.isConnected) settle();
  }
  session.changed.listen(update, signal);
  update();
  every(250, signal, () => {
    if (session.activity?.kind !== 'queue') return;
    setText(elapsed, minutesAndSeconds(Math.max(0, Math.floor((serverNow() - session.activity.since) / 1000))));
  });
  return element;
}

function idle() {
  return [
    h('h1', {}, t('waiting.idle')),
    h('p', {}, t('waiting.idle.hint')),
    actions(link(t('action.home'), '/', 'button primary')),
  ];
}

/** @param {Activity} activity */
function cancelButton(activity) {
  return button(t('action.cancel'), () => stopWaiting(activity).then(() => redirect('/')));
}

/** @param {Activity & { kind: 'queue' }} ticket @param {HTMLElement} elapsed */
function search(ticket, elapsed) {
  const { ruleset, rated } = ticket;
  const kind = matchTitle({ mode: ruleset === 'weekly' ? 'weekly' : rated ? 'ranked' : 'casual', ruleset });
  return [
    h('div', { class: 'sonar' }),
    h('p', { class: 'eyebrow' }, kind),
    h('h1', {}, t('search.title')),
    elapsed,
    h('p', { class: 'muted' }, t('search.hint')),
    actions(cancelButton(ticket)),
  ];
}

/** @param {Activity & { kind: 'room' }} room */
function invitation(room) {
  const url = addressOf(`/join/${room.code}`);
  /** @type {HTMLInputElement} */
  const address = h('input', {
    readonly: true,
    value: url,
    'aria-label': t('invitation.link'),
    onfocus: () => address.select(),
  });
  const rules = h('div');
  get(`/rooms/${room.code}`).then((/** @type {Room} */ found) => fill(rules, roomRules(found, 0)), showError);
  return [
    h('h1', {}, t('invitation.ready')),
    h('p', {}, t('invitation.hint')),
    h('p', { class: 'code' }, room.code),
    address,
    actions(
      primary(t('action.copy_link'), () => copy(url)),
      shareButton({ title: t('invitation.share'), url }),
      cancelButton(room),
    ),
    rules,
  ];
}
