/** @import { TournamentView } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { playerName, tournamentRoute } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { refusedWith } from '../net/refusal.js';
import { currentPlayer } from '../net/session.js';
import { codeForm } from '../ui/code-form.js';
import { actions, link, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { findRoom, roomRules } from '../ui/invitation.js';
import { joinRoom } from '../ui/play.js';
import { redirect } from '../ui/router.js';

const CARD = { class: 'card narrow centred stack curtain' };

/** @type {Screen} */
export async function joinScreen([code = ''], signal) {
  const player = await currentPlayer();
  const room = await findRoom(code);
  if (!room) return tournamentWith(code, signal);
  if (room.host.id === player?.id) redirect(room.days ? `/invitation/${room.code}` : '/waiting');
  return h(
    'section',
    CARD,
    icon('letter'),
    h('h1', {}, t('join.title', { name: playerName(room.host) })),
    roomRules(room, 1),
    actions(
      primary(t('join.accept'), () => joinRoom(room)),
      link(t('join.decline'), '/', 'button quiet'),
    ),
  );
}

/** One form takes both kinds of code. @param {string} code @param {AbortSignal} signal */
async function tournamentWith(code, signal) {
  if (!code) return unknownCode(code);
  try {
    /** @type {TournamentView} */
    const { tournament } = await get(`/tournaments/${encodeURIComponent(code)}`, { limit: '1' });
    if (!signal.aborted) redirect(tournamentRoute(tournament.id));
    return h('div');
  } catch (error) {
    if (refusedWith(error, 'not_found')) return unknownCode(code);
    throw error;
  }
}

/** @param {string} code */
function unknownCode(code) {
  return h(
    'section',
    CARD,
    icon('letter'),
    h('h1', {}, t('join.unknown')),
    codeForm(code),
    h('p', { class: 'problem' }, t('join.no_such_code')),
    actions(link(t('action.home'), '/', 'button quiet')),
  );
}
