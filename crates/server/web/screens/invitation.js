// The player's own room of days. They need not wait in it, and its battle doesn't open by itself.
/** @import { OwnMatches } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { currentPlayer, session } from '../net/session.js';
import { send, serverNow } from '../net/socket.js';
import { actions, button, link } from '../ui/controls.js';
import { fill, focusOn, h } from '../ui/dom.js';
import { findRoom, invitation, roomRules } from '../ui/invitation.js';
import { redirect, setTitle } from '../ui/router.js';
import { settle } from '../ui/settle.js';

/** @type {Screen} */
export async function invitationScreen([code = ''], signal) {
  const player = await currentPlayer();
  const opened = serverNow();
  const room = await findRoom(code);
  const element = h('section', { class: 'card narrow centred stack' });
  if (!room) {
    fill(element, closed());
    return element;
  }
  if (room.host.id !== player?.id) redirect(`/join/${room.code}`);
  const cancel = button(t('action.cancel'), () => send({ type: 'room_cancel', code }).then(() => redirect('/')));
  fill(element, invitation(room.code, t('invitation.hint.days'), cancel), roomRules(room, 0));

  /** @type {string | undefined} */
  let considered;
  async function noticeGuest() {
    const battle = session.battles.all.findLast(
      ({ created, seat }) => created.mode === 'room' && seat === 0 && created.time >= opened,
    );
    if (!battle || battle.id === considered) return;
    considered = battle.id;
    // A battle doesn't name its room, and the player may have several. If this fails, the banner still tells of it.
    const own = await /** @type {Promise<OwnMatches>} */ (get('/me/matches')).catch(() => null);
    if (!own || own.rooms.some((open) => open.code === room?.code) || signal.aborted) return;
    const title = t('invitation.joined', { name: playerName(battle.created.players[1]) });
    fill(element, h('h1', {}, title), actions(link(t('placement.title'), `/match/${battle.id}`, 'button primary')));
    setTitle(title);
    focusOn(element);
    settle();
  }
  session.changed.listen(noticeGuest, signal);
  noticeGuest();
  return element;
}

function closed() {
  return [
    h('h1', {}, t('invitation.closed')),
    h('p', {}, t('invitation.closed.hint')),
    actions(link(t('action.home'), '/', 'button primary')),
  ];
}
