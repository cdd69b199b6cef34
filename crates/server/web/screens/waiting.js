// A search for an opponent, or an open invitation. The match opens by itself when it begins.
/** @import { Activity, Ticket } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { searchTitle } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { minutesAndSeconds } from '../match/clock.js';
import { currentPlayer, session } from '../net/session.js';
import { serverNow } from '../net/socket.js';
import { actions, button, link, primary } from '../ui/controls.js';
import { every, fill, focusOn, h, setText } from '../ui/dom.js';
import { findRoom, invitation, roomRules } from '../ui/invitation.js';
import { hasComputerBattle, playMeanwhile } from '../ui/meanwhile.js';
import { showError } from '../ui/notices.js';
import { openMatch, stopWaiting } from '../ui/play.js';
import { redirect, setTitle } from '../ui/router.js';
import { termsOf } from '../ui/search.js';
import { settle } from '../ui/settle.js';

/** @type {Screen} */
export async function waitingScreen(_, signal) {
  await currentPlayer();
  const element = h('section', { class: 'card narrow centred stack' });
  const elapsed = h('span', { class: 'clock', role: 'timer' });
  const pastime = primary('', playMeanwhile);
  let shown = '';
  function update() {
    const { activity } = session;
    setText(pastime, t(hasComputerBattle() ? 'meanwhile.resume' : 'meanwhile.play'));
    if (signal.aborted || shown === JSON.stringify(activity)) return;
    shown = JSON.stringify(activity);
    if (activity?.kind === 'match') return openMatch(activity.match);
    if (activity?.kind === 'room' && activity.days) return redirect(`/invitation/${activity.code}`);
    fill(
      element,
      !activity ? idle() : activity.kind === 'room' ? openRoom(activity) : search(activity, elapsed, pastime),
    );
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

/** @param {Ticket} ticket @param {HTMLElement} elapsed @param {HTMLElement} pastime */
function search(ticket, elapsed, pastime) {
  return [
    h('div', { class: 'sonar' }),
    h('p', { class: 'eyebrow' }, searchTitle(termsOf(ticket))),
    h('h1', {}, t('search.title')),
    elapsed,
    h('p', { class: 'muted' }, t('search.hint')),
    actions(pastime, cancelButton(ticket)),
  ];
}

/** @param {Activity & { kind: 'room' }} room */
function openRoom(room) {
  const rules = h('div');
  findRoom(room.code).then((found) => fill(rules, found && roomRules(found, 0)), showError);
  const hint = t(room.listed ? 'invitation.hint.listed' : 'invitation.hint');
  return [...invitation(room.code, hint, cancelButton(room)), rules];
}
