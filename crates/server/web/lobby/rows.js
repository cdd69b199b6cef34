// The lobby's entries, each with the one thing to do about it.
/** @import { MatchSummary, OwnMatch, Queue, Room } from '../types.js' */
/** @import { Row } from '../ui/steady-list.js' */
import { matchTitle, playerName, ratingText, rulesInBrief, searchTitle } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { session } from '../net/session.js';
import { send } from '../net/socket.js';
import { button, copy, link, primary } from '../ui/controls.js';
import { beginSearch, joinRoom, playRanked } from '../ui/play.js';
import { addressOf } from '../ui/router.js';

/** @param {Queue} queue @returns {Row} */
export function queueRow({ ruleset, rated, waiting }) {
  const terms = { rulesets: [ruleset], rated: rated && ruleset !== 'weekly' };
  return {
    key: `${ruleset} ${rated}`,
    title: searchTitle(terms),
    detail: t('lobby.waiting', { count: waiting }),
    controls: () => [primary(t('lobby.play'), () => (terms.rated ? playRanked(ruleset) : beginSearch(terms)))],
  };
}

/** @param {Room} room @returns {Row} */
export function roomRow(room) {
  return {
    key: room.code,
    title: playerName(room.host),
    detail: rulesInBrief(room),
    controls: () => [primary(t('lobby.play'), () => joinRoom(room))],
  };
}

/** @param {MatchSummary} match @returns {Row} */
export function battleRow(match) {
  // The computer's name already ends in its level, which stands for its rating.
  const [one, other] = match.players.map((player) =>
    player.rating && !player.level
      ? `${playerName(player)} (${ratingText(player.rating, player.provisional)})`
      : playerName(player),
  );
  return {
    key: match.id,
    title: t('replay.title', { one, other }),
    detail: matchTitle(match),
    controls: () => [link(t('lobby.watch'), `/match/${match.id}`, 'button')],
  };
}

/** @param {OwnMatch} match @returns {Row} */
export function ownBattleRow(match) {
  const opponent = match.players.find(({ id }) => id !== session.player?.id);
  return {
    key: match.id,
    title: opponent ? playerName(opponent) : t('profile.same_device'),
    detail: `${t(match.your_move ? 'own.your_move' : 'own.their_move')} · ${matchTitle(match)}`,
    isMarked: match.your_move,
    controls: () => [link(t('own.open'), `/match/${match.id}`, 'button')],
  };
}

/** @param {Room} room @param {() => void} closed @returns {Row} */
export function ownRoomRow(room, closed) {
  const { code } = room;
  return {
    key: code,
    title: t('own.invitation', { code }),
    detail: rulesInBrief(room),
    controls: () => [
      button(t('action.copy_link'), () => copy(addressOf(`/join/${code}`))),
      button(t('action.cancel'), () => send({ type: 'room_cancel', code }).then(closed)),
    ],
  };
}
