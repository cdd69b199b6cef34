/** @import { Player } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { playerName } from '../game/words.js';
import { get, request, storedToken } from '../net/api.js';
import { button, choice, toggle } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { pagedTable, playerLink } from '../ui/lists.js';
import { prefer, preferences } from '../ui/preferences.js';
import { refresh } from '../ui/router.js';

/** @type {Screen} */
export async function settingsScreen() {
  const { theme, sound, phrases, russian, paced } = preferences;
  return h(
    'section',
    { class: 'card narrow stack' },
    h('h1', {}, 'Settings'),
    choice(
      'Theme',
      [
        ['auto', 'As the device'],
        ['light', 'Light'],
        ['dark', 'Dark'],
      ],
      theme,
      (chosen) => prefer({ theme: chosen }),
    ),
    toggle('Sounds', 'A ping on your turn, and the fall of each shot.', sound, (on) => prefer({ sound: on })),
    toggle('Opponents’ phrases', 'Show “Good luck”, “Nice shot” and the rest.', phrases, (on) =>
      prefer({ phrases: on }),
    ),
    toggle(
      'Pause between shots',
      'Gives you time to follow the computer, and a turn’s end in pass-and-play.',
      paced,
      (on) => prefer({ paced: on }),
    ),
    toggle('Russian column letters', 'А Б В Г Д in place of A B C D E.', russian, (on) => prefer({ russian: on })),
    h('h2', {}, 'Blocked players'),
    await blockList(),
  );
}

function blockList() {
  /** @param {Player} player */
  const unblock = (player) =>
    button('Unblock', () => request('DELETE', `/me/blocks/${player.id}`).then(refresh), {
      'aria-label': `Unblock ${playerName(player)}`,
    });
  return pagedTable({
    columns: ['Player', 'Action'],
    empty: 'You have blocked nobody.',
    load: async () =>
      /** @type {{ players: Player[], next?: null }} */ (storedToken() ? await get('/me/blocks') : { players: [] }),
    rows: ({ players }) => players.map((player) => [playerLink(player), unblock(player)]),
  });
}
