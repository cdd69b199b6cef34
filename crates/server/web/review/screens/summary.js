// A battle's review: what decided it, how each side shot, the race, and the shots to learn from.
/** @import { Battle } from '../../client/battle.js' */
/** @import { EventOf } from '../../types.js' */
/** @import { Analysis, JudgedShot } from '../types.js' */
import { SEATS } from '../../client/battle.js';
import { describeEnd } from '../../game/story.js';
import { matchTitle } from '../../game/words.js';
import { number, signed, t } from '../../i18n/messages.js';
import { seatName } from '../../match/table.js';
import { occasion } from '../../match/tournament.js';
import { bookmark } from '../../ui/bookmarks.js';
import { actions, button, copy, link } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { stats } from '../../ui/lists.js';
import { announce } from '../../ui/notices.js';
import { squareName } from '../../ui/preferences.js';
import { addressOf } from '../../ui/router.js';
import { settle } from '../../ui/settle.js';
import { gradeTag } from '../judgement.js';
import { heatRoute, placeOf, tryRoute, wholePercent } from '../moves.js';
import { raceChart } from '../race-chart.js';
import { readerOf } from '../reader.js';
import { readAnalysis } from '../source.js';
import { briefly, failureNote, waitingNote } from '../waiting.js';
import { chanceText, describeVerdict, moveName } from '../words.js';

/** @param {Battle} battle @param {EventOf<'ended'>} ended @param {AbortSignal} signal */
export async function summaryScreen(battle, ended, signal) {
  const voice = readerOf(battle);
  const body = h('div', { class: 'findings stack', tabindex: -1 });
  // Back from a position returns to its place in the list.
  bookmark.pages.set('costliest', 1);
  /** @param {Analysis} analysis */
  function show(analysis) {
    if (signal.aborted) return;
    const verdict = describeVerdict(analysis, ended, voice);
    fill(body, h('p', { class: 'verdict' }, verdict), ...findings(battle, analysis, voice.you));
    if (!body.isConnected) return;
    announce(verdict);
    settle();
  }
  function load() {
    if (body.contains(document.activeElement)) body.focus({ preventScroll: true });
    fill(body, waitingNote());
    return readAnalysis(battle.id).then(show, (error) => fill(body, failureNote(error, load)));
  }
  await briefly(load());
  return h(
    'section',
    { class: 'review card medium stack' },
    h(
      'div',
      {},
      occasion(battle.created, t('review.occasion', { title: matchTitle(battle.created) })),
      h('h1', {}, t('replay.title', { one: seatName(battle, 0), other: seatName(battle, 1) })),
      h('p', { class: 'muted' }, describeEnd(ended, voice)),
    ),
    body,
    actions(
      link(t('replay.action'), `/replay/${battle.id}`, 'button'),
      button(t('action.copy_link'), () => copy(addressOf(`/review/${battle.id}`))),
      link(t('action.home'), '/', 'button'),
    ),
  );
}

/** @param {Battle} battle @param {Analysis} analysis @param {number | null} you */
function findings(battle, analysis, you) {
  /** The reader's own side comes first. @param {string} className @param {(seat: number) => HTMLElement[]} describe */
  const sides = (className, describe) =>
    h(
      'div',
      { class: className },
      (you === 1 ? SEATS.toReversed() : SEATS).map((seat) => {
        const tag = seat === you && h('span', { class: 'tag' }, t('player.you_tag'));
        return h('div', {}, h('h3', {}, h('bdi', {}, seatName(battle, seat)), tag), describe(seat));
      }),
    );
  return [
    h('h2', { class: 'unseen' }, t('review.figures')),
    sides('figures', (seat) => figures(analysis, seat)),
    h('p', { class: 'muted' }, t('review.accuracy.hint')),
    h('p', { class: 'muted' }, t('review.luck.hint')),
    h('h2', {}, t('review.race')),
    raceChart(battle, analysis),
    h('h2', {}, t('review.costliest')),
    sides('costliest', (seat) => [costliest(battle, analysis, seat)]),
  ];
}

/** @param {Analysis} analysis @param {number} seat */
function figures({ seats }, seat) {
  const { accuracy, luck, hits, expected_hits: expected } = seats[seat];
  if (accuracy === null) return [h('p', { class: 'muted' }, t('review.no_moves'))];
  return [
    stats([
      [t('review.accuracy'), number(accuracy)],
      [t('review.luck'), signed(luck)],
    ]),
    h('p', { class: 'muted' }, t('review.hits', { count: hits, expected })),
  ];
}

/** @param {Battle} battle @param {Analysis} analysis @param {number} seat */
function costliest(battle, { seats, shots }, seat) {
  const { accuracy, costliest: indices } = seats[seat];
  if (!indices.length)
    return h('p', { class: 'muted' }, t(accuracy === null ? 'review.no_moves' : 'review.costliest.none'));
  return h(
    'ol',
    {},
    indices.map((index) => costlyShot(battle, shots[index])),
  );
}

/** It doesn't name the better move, which would spoil the trying. @param {Battle} battle @param {JudgedShot} shot */
function costlyShot(battle, shot) {
  const { seq, seat, chance, best, grade } = shot;
  const name = t('review.shot', { number: placeOf(battle, seq) + 1, move: moveName(shot, squareName) });
  const wasLessLikely = wholePercent(chance) < wholePercent(best.chance);
  const chances = { chance: chanceText(chance), best: chanceText(best.chance) };
  /** @param {string} label @param {string} route */
  const way = (label, route) => Object.assign(link(label, route, 'button'), { ariaLabel: `${label}: ${name}` });
  return h(
    'li',
    {},
    h('p', {}, h('b', {}, name), ' ', gradeTag(grade)),
    h('p', { class: 'muted' }, t(wasLessLikely ? 'review.shot.unlikely' : 'review.shot.likely', chances)),
    actions(way(t('review.try'), tryRoute(battle, seq, seat)), way(t('review.heat'), heatRoute(battle, seq, seat))),
  );
}
