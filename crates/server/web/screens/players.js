// Finding somebody to challenge: by name, or among those whom the player follows.
/** @import { Followed, FoundPlayers, Player } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
/** @import { Row } from '../ui/steady-list.js' */
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { challengesChanged, incomingChallenges, outgoingChallenges } from '../net/challenges.js';
import { followedPlayers } from '../net/follows.js';
import { poll } from '../net/poll.js';
import { currentPlayer, session } from '../net/session.js';
import { bookmark } from '../ui/bookmarks.js';
import { describeChallenge } from '../ui/challenge-banner.js';
import { field, link } from '../ui/controls.js';
import { every, fill, h } from '../ui/dom.js';
import { challengeRoute, pagedTable, playerLink, profileRoute } from '../ui/lists.js';
import { announce, messageOf } from '../ui/notices.js';
import { SteadyList, steadily } from '../ui/steady-list.js';

const TYPING_PAUSE_MS = 250;
const FOLLOWS_EVERY_MS = 15_000;
/** A row that has gone stays while it is pointed at, so the list is drawn again. */
const TIDY_EVERY_MS = 2_000;

/** @type {Screen} */
export async function playersScreen(_, signal) {
  await currentPlayer();
  return h(
    'section',
    { class: 'card medium stack' },
    h('h1', {}, t('players.title')),
    nameSearch(signal),
    challengeList(signal),
    h('h2', {}, t('players.followed')),
    followedList(await followedPlayers(), signal),
  );
}

/** @param {Player} player */
const challengeLink = (player) => link(t('challenge.action'), challengeRoute(player), 'button');

/** @param {AbortSignal} signal */
function nameSearch(signal) {
  const entry = bookmark;
  const input = h('input', {
    type: 'search',
    value: entry.view,
    maxlength: 40,
    autocomplete: 'off',
    autocapitalize: 'none',
    spellcheck: 'false',
  });
  const found = h('div', { class: 'stack' });
  let timer = 0;
  let searches = 0;
  async function search() {
    clearTimeout(timer);
    if (signal.aborted) return;
    const own = ++searches;
    const prefix = (entry.view = input.value.trim());
    const view = prefix && (await results(prefix).catch((error) => h('p', { class: 'empty' }, messageOf(error))));
    if (own !== searches) return;
    steadily(() => fill(found, view));
    if (view) announce(view.matches('.empty') ? (view.textContent ?? '') : t('players.found'));
  }
  input.addEventListener('input', () => {
    clearTimeout(timer);
    timer = window.setTimeout(search, TYPING_PAUSE_MS);
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    search();
  };
  search();
  return [h('form', { role: 'search', onsubmit }, field(t('players.search'), input)), found];
}

/** @param {string} prefix */
function results(prefix) {
  return pagedTable({
    columns: [t('column.player'), t('column.action')],
    empty: t('players.none'),
    load: (cursor) => /** @type {Promise<FoundPlayers>} */ (get('/players', { prefix, cursor, limit: '10' })),
    rows: ({ players }) =>
      players.map((player) => [playerLink(player), player.id !== session.player?.id && challengeLink(player)]),
  });
}

/** @param {AbortSignal} signal */
function challengeList(signal) {
  const list = new SteadyList();
  const element = h('div', { class: 'stack part' }, h('h2', {}, t('players.challenges')), list.element);
  const draw = () =>
    steadily(() => {
      list.show([...incomingChallenges(), ...outgoingChallenges()].map(describeChallenge));
      element.hidden = list.isEmpty;
    });
  challengesChanged.listen(draw, signal);
  every(TIDY_EVERY_MS, signal, draw);
  return element;
}

/** @param {Followed} followed @returns {Row} */
function followedRow({ player, online }) {
  return {
    key: player.id,
    title: playerName(player),
    detail: t(online ? 'players.online' : 'waters.offline'),
    isMarked: online,
    controls: () => [link(t('players.profile'), profileRoute(player), 'button quiet'), challengeLink(player)],
  };
}

/** @param {Followed[]} first @param {AbortSignal} signal */
function followedList(first, signal) {
  const list = new SteadyList();
  const empty = h('p', { class: 'empty' }, t('players.followed.none'));
  /** @param {Followed[]} followed */
  function draw(followed) {
    list.show(followed.toSorted((one, other) => Number(other.online) - Number(one.online)).map(followedRow));
    empty.hidden = !list.isEmpty;
  }
  draw(first);
  const start = () =>
    poll(FOLLOWS_EVERY_MS, signal, async () => {
      const followed = await followedPlayers();
      steadily(() => draw(followed));
    });
  setTimeout(start, FOLLOWS_EVERY_MS);
  return [list.element, empty];
}
