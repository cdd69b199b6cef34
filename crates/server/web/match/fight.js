// The two grids, from the first shot to the result.
/** @import { MatchEvent } from '../types.js' */
/** @import { Table, View } from './table.js' */
import { SEATS, isSimultaneous, shotsDue } from '../game/battle.js';
import { narrate } from '../game/story.js';
import { count, matchTitle } from '../game/words.js';
import { actions, button, copy } from '../ui/controls.js';
import { fill, focusOn, h, setText } from '../ui/dom.js';
import { rulesSummary } from '../ui/lists.js';
import { announce } from '../ui/notices.js';
import { addressOf } from '../ui/router.js';
import { play } from '../ui/sound.js';
import { clock } from './clock.js';
import { claimButton, complaintButtons, resignButton } from './conduct.js';
import { Gunnery } from './gunnery.js';
import { phrases } from './phrases.js';
import { resultPanel } from './result.js';
import { sealText } from './sealed.js';
import { isLocal, isRemote, seatName, voiceOf } from './table.js';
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
  const log = h('ol', { class: 'log', 'aria-label': 'Latest events' });
  const claim = seated && claimButton(seated);
  const resign = seated && resignButton(seated);
  const share =
    !isLocal(battle) &&
    button('Copy a link to watch', () => copy(addressOf(`/match/${battle.id}`)), { class: 'button quiet' });
  const social = seated && isRemote(battle) ? seated : null;
  const conduct = actions(resign, claim?.element, share, social && complaintButtons(social));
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
    for (const part of [gunnery, status, claim]) part?.update(event);
    if (!battle.ended || !element.contains(status.element)) return;
    const result = resultPanel(table);
    status.element.replaceWith(result);
    for (const spent of [gunnery?.element, resign]) spent?.remove();
    window.scrollTo(0, 0);
    focusOn(result);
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
  const [heading, detail] = [h('h1'), h('p', { class: 'detail' })];
  const eyebrow = h('p', { class: 'eyebrow' }, seat === null && 'Watching · ', matchTitle(battle.created));
  const lastEvent = h('p', { class: 'last-event', 'aria-hidden': 'true' });
  const element = h('div', { class: 'status' }, h('div', {}, eyebrow, heading, detail), clock(table), lastEvent);
  /** @param {MatchEvent} [event] */
  function update(event) {
    if (!battle.next) return;
    const mine = seat !== null && shotsDue(battle, seat) > 0;
    const newRound = event?.kind === 'fired' && isSimultaneous(battle.rules);
    if (mine && (newRound || !element.classList.contains('your-turn'))) {
      announce('Your turn.');
      play('turn');
    }
    element.classList.toggle('your-turn', mine);
    const [title, advice] = describeTurn(table);
    setText(heading, title);
    setText(detail, advice);
    setText(lastEvent, logLines(table)[0] ?? '');
  }
  return { element, update };
}

/** @param {Table} table @returns {[string, string]} */
function describeTurn({ battle, seat }) {
  const firing = SEATS.filter((side) => shotsDue(battle, side) > 0);
  const mover = seat !== null && firing.includes(seat) ? seat : firing[0];
  if (mover === undefined) return ['Shells in the air', ''];
  const opening = battle.events.at(-1)?.kind === 'started' && !isSimultaneous(battle.rules);
  const shots = count(battle.next?.seats[mover].left ?? 0, 'shot');
  const detail = opening ? `Opening the battle, with ${shots}.` : `${shots} left.`;
  if (mover === seat) return [isLocal(battle) ? `Your turn, ${seatName(battle, seat)}` : 'Your turn', detail];
  if (firing.length > 1) return ['Both sides are aiming', 'The salvos land together.'];
  return [
    `${seatName(battle, mover)} is aiming`,
    seat !== null && isSimultaneous(battle.rules) ? 'Your salvo is locked in.' : detail,
  ];
}

/** @param {Table} table */
function particulars({ battle }) {
  const seals = battle.sides.map(({ commitment }, seat) => commitment && sealText(seatName(battle, seat), commitment));
  return h(
    'details',
    {},
    h('summary', {}, 'Rules and seals'),
    h('div', { class: 'stack' }, rulesSummary(battle.rules), seals),
  );
}
