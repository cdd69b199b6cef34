/** @import { Daily, Replay } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { markIcon } from '../art/marks.js';
import { foldBattle } from '../client/battle.js';
import { TILES, dailyShareText } from '../game/share.js';
import { levelName, twistWords } from '../game/words.js';
import { contestDays, inTime, t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { currentPlayer } from '../net/session.js';
import { serverNow } from '../net/socket.js';
import { bookmark } from '../ui/bookmarks.js';
import { actions, button, choice, copy, link, primary, shareButton } from '../ui/controls.js';
import { every, fill, h } from '../ui/dom.js';
import { guestNote } from '../ui/guest-note.js';
import { pagedTable, playerLink, rankBadge, stats, twistCard } from '../ui/lists.js';
import { begin } from '../ui/play.js';
import { addressOf, refresh } from '../ui/router.js';

const TILE = new RegExp(`(${TILES.hit}|${TILES.miss})`, 'u');
const DAY_MS = 86_400_000;
const CHECK_DATE_EVERY_MS = 5_000;

/** @param {string} view @param {string | null} cursor @returns {Promise<Daily>} */
const loadDaily = (view, cursor) => get('/daily', { accounts: view === 'accounts' ? 'true' : null, cursor });

/** @type {Screen} */
export async function dailyScreen(_, signal) {
  await currentPlayer();
  const [daily, ofAccounts] = await Promise.all([loadDaily('everyone', null), loadDaily('accounts', null)]);
  const { twist, level, ends, streak, attempt } = daily;
  const standings = await standingsPanel(daily, ofAccounts);
  // A device whose clock is ahead would otherwise load the same day over and over.
  if (serverNow() < ends) every(CHECK_DATE_EVERY_MS, signal, () => serverNow() >= ends && refresh());
  return h(
    'div',
    { class: 'columns' },
    twistCard(
      t('daily.occasion', { day: contestDays(ends - DAY_MS, ends) }),
      twist,
      stats([
        [t('daily.computer'), levelName(level)],
        [t('daily.streak'), streak?.current ?? 0],
        [t('daily.best'), streak?.best ?? 0],
      ]),
      await attemptPanel(daily),
      h('p', { class: 'muted' }, t('daily.terms', { when: inTime(ends - serverNow()) })),
      attempt && guestNote(),
    ),
    h('section', { class: 'card stack' }, h('h2', {}, t('daily.winners')), standings),
  );
}

/** @param {string} view @param {Daily} first */
function standingsTable(view, first) {
  return pagedTable({
    name: view,
    columns: [t('column.rank'), t('column.player'), t('figure.shots')],
    empty: t('daily.no_winners'),
    first,
    load: (cursor) => loadDaily(view, cursor),
    rows: (page) => page.standings.map(({ rank, player, shots }) => [rankBadge(rank), playerLink(player), shots]),
  });
}

/** Guests cost nothing to make, so the standings open on older accounts once one has won. @param {Daily} ofEveryone @param {Daily} ofAccounts */
async function standingsPanel(ofEveryone, ofAccounts) {
  const place = bookmark;
  const everyone = await standingsTable('everyone', ofEveryone);
  if (!ofAccounts.standings.length) return everyone;
  const accounts = await standingsTable('accounts', ofAccounts);
  const shown = h('div', { class: 'stack' });
  /** @param {string} view */
  function show(view) {
    place.view = view;
    fill(shown, view === 'everyone' ? everyone : [h('p', { class: 'muted' }, t('daily.accounts.hint')), accounts]);
  }
  const opening = place.view ?? 'accounts';
  show(opening);
  /** @type {[string, string][]} */
  const views = [
    ['accounts', t('daily.accounts')],
    ['everyone', t('daily.everyone')],
  ];
  return [choice(t('daily.view'), views, opening, show), shown];
}

/** Draws the tiles, as not every device has emoji. @param {string} part */
function preview(part) {
  return part === TILES.hit ? markIcon('hit') : part === TILES.miss ? markIcon('miss') : part;
}

/** @param {Daily} daily */
async function attemptPanel({ attempt, date, twist, streak }) {
  if (!attempt) return actions(primary(t('daily.start'), () => begin({ type: 'daily_start' })));
  if (attempt.result === 'playing')
    return actions(link(t('daily.return'), `/match/${attempt.match}`, 'button primary'));
  /** @type {Replay} */
  const { events } = await get(`/matches/${attempt.match}`);
  const { shots } = foldBattle(attempt.match, events).sides[0];
  const text = dailyShareText({
    date,
    twist: twistWords(twist).name,
    won: attempt.result === 'won',
    total: attempt.shots ?? shots.length,
    shots,
    streak: streak?.current ?? 0,
    link: addressOf('/daily'),
  });
  return [
    h('pre', { class: 'share' }, text.split(TILE).map(preview)),
    actions(
      primary(t('daily.copy'), () => copy(text)),
      shareButton({ text }),
      button(t('daily.practise'), () => begin({ type: 'daily_start', practice: true })),
    ),
  ];
}
