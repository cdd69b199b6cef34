// The two grids, from the first shot to the result.
/** @import { MatchEvent } from '../types.js' */
/** @import { Table, View } from './table.js' */
import { SEATS, isSimultaneous, shotsDue } from '../client/battle.js';
import { describeOwnLoss, narrate } from '../game/story.js';
import { describeStakes, matchTitle } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { actions, button, copy } from '../ui/controls.js';
import { fill, focusOn, h, setText } from '../ui/dom.js';
import { rulesSummary } from '../ui/lists.js';
import { announce } from '../ui/notices.js';
import { addressOf } from '../ui/router.js';
import { settle } from '../ui/settle.js';
import { play } from '../ui/sound.js';
import { clock } from './clock.js';
import { claimButton, complaintButtons, resignButton } from './conduct.js';
import { Gunnery } from './gunnery.js';
import { phrases } from './phrases.js';
import { resultPanel } from './result.js';
import { sealText } from './sealed.js';
import { searchButton } from './search-meanwhile.js';
import { hasDeletedPlayer, isLocal, isRemote, seatName, voiceOf } from './table.js';
import { occasion, tournamentLink } from './tournament.js';
import { Waters } from './waters.js';

const LOG_LINES = 4;

/** @param {Table} table @returns {View} */
export function fightView(table) {
  const { battle, seat } = table;
  const seated = seat === null ? null : { ...table, seat };
  const waters = (seat === null ? SEATS : [1 - seat, seat]).map((owner) => new Waters(table, owner));
  const gunnery = seated && new Gunnery(seated, waters[0]);
  if (gunnery) waters[0].element.append(gunnery.element);
  if (gunnery && !battle.ended) waters[0].board.cursorCell.dataset.focus = '';

  const status = statusBar(table);
  const log = h('ol', { class: 'log', 'aria-label': t('fight.log') });
  const claim = seated && claimButton(seated);
  const resign = seated && resignButton(seated);
  const search = seated && searchButton(seated);
  const share =
    !isLocal(battle) &&
    button(t('fight.copy_link'), () => copy(addressOf(`/match/${battle.id}`)), { class: 'button quiet' });
  const social = seated && isRemote(battle) && !hasDeletedPlayer(battle) ? seated : null;
  const tournament = tournamentLink(battle.created, 'button quiet');
  const conduct = actions(
    resign,
    claim?.element,
    search?.element,
    tournament,
    share,
    social && complaintButtons(social),
  );
  const element = h(
    'section',
    { class: seated ? 'fight seated' : 'fight' },
    status.element,
    waters.map((side) => side.element),
    social
      ? [
          h('div', { class: 'card stack' }, log, particulars(table)),
          h('div', { class: 'card stack' }, phrases(social), conduct),
        ]
      : h('div', { class: 'card wide stack' }, log, particulars(table), conduct),
  );

  /** @param {MatchEvent} [event] */
  function update(event) {
    for (const side of waters) side.update(event);
    fill(
      log,
      logLines(table).map((line) => h('li', {}, line)),
    );
    for (const part of [gunnery, status, claim, search]) part?.update(event);
    if (!battle.ended || !element.contains(status.element)) return;
    const result = resultPanel(table);
    status.element.replaceWith(result);
    for (const spent of [gunnery?.element, resign, tournament]) spent?.remove();
    window.scrollTo(0, 0);
    focusOn(result);
    if (element.isConnected) settle();
  }
  return { element, update };
}

/** The latest events, newest first. @param {Pick<Table, 'battle' | 'seat'>} table */
export function logLines(table) {
  const voice = voiceOf(table);
  const recent = table.battle.events.slice(-4 * LOG_LINES).filter((event) => event.kind !== 'locked');
  return recent
    .flatMap((event) => narrate(event, voice))
    .slice(-LOG_LINES)
    .reverse();
}

/** Says and sounds an event. @param {Pick<Table, 'battle' | 'seat'>} table @param {MatchEvent} event */
export function proclaim(table, event) {
  for (const line of narrate(event, voiceOf(table))) announce(line);
  if (event.kind !== 'fired') return;
  const results = event.strikes
    .flatMap(({ shots }) => shots)
    .flatMap(({ impacts }) => impacts.map(({ result }) => result));
  play(results.includes('sunk') ? 'sunk' : results.includes('hit') || results.includes('mine') ? 'hit' : 'miss');
}

/** @param {Table} table @returns {View} */
function statusBar(table) {
  const { battle, seat } = table;
  const heading = h('h1');
  const detail = h('p', { class: 'detail' });
  const title = matchTitle(battle.created);
  const eyebrow = occasion(battle.created, seat === null ? t('fight.watching', { title }) : title);
  const lastEvent = h('p', { class: 'last-event', 'aria-hidden': 'true' });
  const element = h('div', { class: 'status' }, h('div', {}, eyebrow, heading, detail), clock(table), lastEvent);
  /** @param {MatchEvent} [event] */
  function update(event) {
    if (!battle.next) return;
    const mine = seat !== null && shotsDue(battle, seat) > 0;
    const newRound = event?.kind === 'fired' && isSimultaneous(battle.rules);
    if (mine && (newRound || !element.classList.contains('your-turn'))) {
      announce(t('turn.announcement'));
      play('turn');
    }
    element.classList.toggle('your-turn', mine);
    const [turn, advice] = describeTurn(table);
    setText(heading, turn);
    setText(detail, advice);
    setText(lastEvent, headline(table));
  }
  return { element, update };
}

/** The latest event, after what the player must not miss: a line may be cut short. @param {Table} table */
function headline(table) {
  const lost = table.seat === null ? [] : table.battle.sides[table.seat].lastLost;
  return [lost.length && describeOwnLoss(lost), logLines(table)[0]].filter(Boolean).join(' ');
}

/** @param {Table} table @returns {[string, string]} */
function describeTurn({ battle, seat }) {
  const firing = SEATS.filter((side) => shotsDue(battle, side) > 0);
  const mover = seat !== null && firing.includes(seat) ? seat : firing[0];
  if (mover === undefined) return [t('turn.landing'), ''];
  const opening = battle.events.at(-1)?.kind === 'started' && !isSimultaneous(battle.rules);
  const name = seatName(battle, mover);
  const detail = t(opening ? 'turn.opening' : 'turn.shots_left', { count: battle.next?.seats[mover].left ?? 0 });
  if (mover === seat) return [isLocal(battle) ? t('turn.yours_named', { name }) : t('turn.yours'), detail];
  if (firing.length > 1) return [t('turn.both'), t('turn.together')];
  if (seat === null || !isSimultaneous(battle.rules)) return [t('turn.theirs', { name }), detail];
  return [t('turn.theirs', { name }), t(battle.sides[seat].locked.length ? 'turn.locked' : 'turn.out_of_time')];
}

/** @param {Table} table */
function particulars({ battle }) {
  const seals = battle.sides.map(({ commitment }, seat) => commitment && sealText(seatName(battle, seat), commitment));
  const stakes = describeStakes(battle.created);
  return h(
    'details',
    {},
    h('summary', {}, t('fight.particulars')),
    h('div', { class: 'stack' }, stakes && h('p', {}, stakes), rulesSummary(battle.created), seals),
  );
}
