// The front page's list of the player's live battles, invitations and challenges of days.
/** @import { OwnMatches } from '../types.js' */
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { challengesChanged, outgoingChallenges } from '../net/challenges.js';
import { poll } from '../net/poll.js';
import { session } from '../net/session.js';
import { describeChallenge } from '../ui/challenge-banner.js';
import { every, h } from '../ui/dom.js';
import { SteadyList, steadily } from '../ui/steady-list.js';
import { ownBattleRow, ownRoomRow } from './rows.js';

/** The socket says when to read. This is for what it doesn't tell, such as an invitation that has lapsed. */
const READ_EVERY_MS = 60_000;
/** A row that has gone stays while it is pointed at, so the list is drawn again. */
const TIDY_EVERY_MS = 2_000;

/** @param {AbortSignal} signal */
export function yourBattles(signal) {
  const list = new SteadyList();
  const element = h('section', { class: 'card stack own-battles', hidden: true }, h('h2', {}, t('own.title')));
  element.append(list.element);
  /** @type {OwnMatches} */
  let own = { matches: [], rooms: [] };

  function draw() {
    steadily(() => {
      list.show([
        ...own.matches.map(ownBattleRow),
        ...own.rooms.map((room) => ownRoomRow(room, readNow)),
        ...outgoingChallenges()
          .filter(({ days }) => days)
          .map(describeChallenge),
      ]);
      element.hidden = list.isEmpty;
    });
  }
  const readNow = poll(READ_EVERY_MS, signal, async () => {
    if (!session.player) return;
    own = await get('/me/matches');
    draw();
  });

  const state = () =>
    JSON.stringify([session.player?.id, session.activity, session.battles.all.map(({ id, owed }) => [id, owed])]);
  let known = state();
  session.changed.listen(() => {
    if (state() !== known) readNow();
    known = state();
  }, signal);
  challengesChanged.listen(draw, signal);
  every(TIDY_EVERY_MS, signal, draw);
  return element;
}
