// Who is there, on the front page. It comes after the first load, and below the one-click starts, so it never moves them.
/** @import { Lobby } from '../types.js' */
import { LOBBY_AGE_MS, LOBBY_POLL_MS, othersWaiting } from '../game/lobby.js';
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { poll } from '../net/poll.js';
import { currentPlayer } from '../net/session.js';
import { linkDown, serverNow } from '../net/socket.js';
import { button } from '../ui/controls.js';
import { fill, h, setText } from '../ui/dom.js';
import { ticketWithin } from '../ui/search.js';
import { SteadyList, steadily } from '../ui/steady-list.js';
import { battleRow, queueRow, roomRow } from './rows.js';
import { tournamentRow } from './tournament-row.js';
import { yourBattles } from './your-battles.js';

const ROOMS_AT_FIRST = 5;
const BATTLES_SHOWN = 3;

/** The lobby without the player's own ticket, rooms and battles. @returns {Promise<Lobby>} */
async function readLobby() {
  const player = await currentPlayer();
  const asked = Date.now();
  /** @type {Lobby} */
  const lobby = await request('GET', '/lobby');
  // Bot accounts' tickets are not counted in it.
  const ticket = player?.bot ? null : ticketWithin(LOBBY_AGE_MS + Date.now() - asked);
  return {
    ...lobby,
    queues: othersWaiting(lobby.queues, ticket, serverNow()),
    rooms: lobby.rooms.filter(({ host }) => host.id !== player?.id),
    matches: lobby.matches.filter(({ players }) => players.every(({ id }) => id !== player?.id)),
  };
}

/** @param {string} title @param {string} whenEmpty */
function listCard(title, whenEmpty) {
  const list = new SteadyList();
  const empty = h('p', { class: 'muted' }, whenEmpty);
  const heading = h('h2', { tabindex: -1 }, title);
  const element = h('section', { class: 'card stack', hidden: true }, heading, list.element, empty);
  /** @type {SteadyList['show']} */
  function show(rows) {
    list.show(rows);
    empty.hidden = !list.isEmpty;
    element.hidden = false;
  }
  return { element, heading, show };
}

/**
 * @param {HTMLElement} panel @param {HTMLElement} hero gets the headcount, which leads down to the lists
 * @param {HTMLElement} contests gets the listed tournaments @param {AbortSignal} signal
 */
export function showLobby(panel, hero, contests, signal) {
  const listed = new SteadyList();
  const open = listCard(t('lobby.open'), t('lobby.nobody'));
  const best = listCard(t('lobby.best'), t('watch.none'));
  /** @type {Lobby} */
  let lobby;
  let showsAllRooms = false;
  const more = button(t('action.more'), () => {
    showsAllRooms = true;
    open.heading.focus({ preventScroll: true });
    draw();
  });
  open.element.append(more);
  const [present, ready] = [h('span'), h('b')];
  const headcount = button([present, ready], () => open.heading.focus(), { class: 'button headcount', hidden: true });

  function draw() {
    // During an upgrade, an older node may answer, with no tournaments.
    const { online, playing, queues, rooms, matches, tournaments = [] } = lobby;
    steadily(() => {
      const shownRooms = showsAllRooms ? rooms : rooms.slice(0, ROOMS_AT_FIRST);
      open.show([...queues.map(queueRow), ...shownRooms.map(roomRow)]);
      more.hidden = shownRooms.length === rooms.length;
      best.show(matches.slice(0, BATTLES_SHOWN).map(battleRow));
      listed.show(tournaments.map(tournamentRow));
      setText(present, t('lobby.headcount', { online, playing }));
      setText(ready, queues.length + rooms.length ? t('lobby.somebody') : '');
      headcount.hidden = false;
    });
  }
  fill(panel, yourBattles(signal), open.element, best.element);
  hero.append(headcount);
  contests.append(listed.element);
  const readNow = poll(LOBBY_POLL_MS, signal, async () => {
    lobby = await readLobby();
    draw();
  });
  linkDown.listen((down) => down || readNow(), signal);
}
