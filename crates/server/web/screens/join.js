/** @import { Room } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { icon } from '../art/icons.js';
import { playerName } from '../game/words.js';
import { get, refusedWith } from '../net/api.js';
import { currentPlayer } from '../net/session.js';
import { actions, link, primary } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { rulesSummary } from '../ui/lists.js';
import { begin } from '../ui/play.js';
import { redirect } from '../ui/router.js';

/** @type {Screen} */
export async function joinScreen([code = '']) {
  const player = await currentPlayer();
  /** @type {Room} */
  const room = await get(`/rooms/${encodeURIComponent(code)}`).catch((error) => {
    throw refusedWith(error, 'not_found')
      ? new Error('No invitation has this code. It may have been used or cancelled.')
      : error;
  });
  if (room.host.id === player?.id) redirect('/waiting');
  return h(
    'section',
    { class: 'card narrow centred stack curtain' },
    icon('letter'),
    h('h1', {}, h('bdi', {}, playerName(room.host)), ' challenges you'),
    rulesSummary(room.rules),
    actions(
      primary('Join the battle', () => begin({ type: 'room_join', code: room.code })),
      link('Not now', '/', 'button quiet'),
    ),
  );
}
