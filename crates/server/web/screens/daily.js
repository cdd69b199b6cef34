/** @import { Daily, Replay } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { markIcon } from '../art/marks.js';
import { foldBattle } from '../game/battle.js';
import { TILES, dailyShareText } from '../game/share.js';
import { capitalise, duration } from '../game/words.js';
import { get } from '../net/api.js';
import { currentPlayer } from '../net/session.js';
import { serverNow } from '../net/socket.js';
import { actions, button, copy, link, primary, shareButton } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { pagedTable, playerLink, rankBadge, stats, twistCard } from '../ui/lists.js';
import { begin } from '../ui/play.js';
import { addressOf } from '../ui/router.js';

/** @type {Screen} */
export async function dailyScreen() {
  await currentPlayer();
  /** @param {string | null} cursor @returns {Promise<Daily>} */
  const load = (cursor) => get('/daily', { cursor });
  const daily = await load(null);
  const { date, twist, level, ends, streak } = daily;
  const standings = await pagedTable({
    columns: ['Rank', 'Player', 'Shots'],
    empty: 'Nobody has won today. Be the first.',
    first: daily,
    load,
    rows: (page) => page.standings.map(({ rank, player, shots }) => [rankBadge(rank), playerLink(player), shots]),
  });
  return h(
    'div',
    { class: 'columns' },
    twistCard(
      `Daily Challenge · ${date}`,
      twist,
      stats([
        ['Computer', capitalise(level)],
        ['Streak', streak?.current ?? 0],
        ['Best', streak?.best ?? 0],
      ]),
      await attemptPanel(daily),
      h(
        'p',
        { class: 'muted' },
        `Only your first attempt counts. The next challenge comes in ${duration(ends - serverNow())}.`,
      ),
    ),
    h('section', { class: 'card stack' }, h('h2', {}, 'Today’s winners'), standings),
  );
}

/** Draws the tiles, as not every device has emoji. @param {string} character */
function preview(character) {
  return character === TILES.hit ? markIcon('hit') : character === TILES.miss ? markIcon('miss') : character;
}

/** @param {Daily} daily */
async function attemptPanel({ attempt, date, twist, streak }) {
  const start = () => begin({ type: 'daily_start' });
  if (!attempt) return actions(primary('Take the challenge', start));
  if (attempt.result === 'playing')
    return actions(link('Return to your attempt', `/match/${attempt.match}`, 'button primary'));
  /** @type {Replay} */
  const { events } = await get(`/matches/${attempt.match}`);
  const { shots } = foldBattle(attempt.match, events).sides[0];
  const text = dailyShareText({
    date,
    twist: twist.name,
    won: attempt.result === 'won',
    total: attempt.shots ?? shots.length,
    shots,
    streak: streak?.current ?? 0,
    link: addressOf('/daily'),
  });
  return [
    h('pre', { class: 'share' }, [...text].map(preview)),
    actions(
      primary('Copy your result', () => copy(text)),
      shareButton({ text }),
      button('Practise', start),
    ),
  ];
}
