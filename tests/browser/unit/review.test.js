import assert from 'node:assert/strict';
import { test } from 'node:test';
import { foldBattle } from '../../../crates/server/web/client/battle.js';
import { signed } from '../../../crates/server/web/i18n/messages.js';
import { Lane } from '../../../crates/server/web/review/lane.js';
import {
  heatRoute,
  knownBefore,
  likelierThanBest,
  playedAt,
  shootersOf,
  wholePercent,
} from '../../../crates/server/web/review/moves.js';
import { raceOf } from '../../../crates/server/web/review/race.js';
import { describeVerdict, gradeName, moveName } from '../../../crates/server/web/review/words.js';
import { CATALOGUES, speak } from '../support/catalogues.js';

const strike = (seat, at, result, weapon = 'cannon') => ({
  seat,
  shots: [{ at, weapon, impacts: [{ at, result }] }],
  marked: [],
});
const layout = { ships: [{ at: 'A1', len: 3, dir: 'across' }], mine: 'B1' };
const EVENTS = [
  { kind: 'created', rules: { fleet: [3] } },
  { kind: 'sealed', seat: 0, layout },
  { kind: 'sealed', seat: 1, layout },
  { kind: 'started' },
  { kind: 'fired', strikes: [strike(0, 'A1', 'hit')] },
  { kind: 'scanned', seat: 0, at: 'B2', count: 2 },
  { kind: 'fired', strikes: [strike(0, 'B1', 'mine'), strike(1, 'B1', 'hit', 'mine')] },
  { kind: 'locked', seat: 0 },
  { kind: 'fired', strikes: [strike(0, 'G7', 'miss'), strike(1, 'A1', 'hit')] },
  { kind: 'ended', reveal: [{ layout }, { layout }] },
].map((event, index) => ({ ...event, seq: index + 1 }));
const BATTLE = foldBattle('id', EVENTS);
const ANALYSIS = {
  seats: [{ expected_hits: 1.25 }, { expected_hits: 0.625 }],
  shots: [
    { seq: 5, seat: 0, expected_hits: 0.25 },
    { seq: 7, seat: 0, expected_hits: 0.75 },
    { seq: 9, seat: 0, expected_hits: 0.25 },
    { seq: 9, seat: 1, expected_hits: 0.5 },
  ],
  scans: [{ seq: 6, seat: 0 }],
};

test("a move's shooters are those who chose a target, and its link is to its place in the replay", () => {
  assert.deepEqual(EVENTS.slice(3).map(shootersOf), [[], [0], [0], [0], [], [0, 1], []]);
  assert.deepEqual(playedAt(ANALYSIS, 9, 1), [ANALYSIS.shots[3]]);
  assert.deepEqual(playedAt(ANALYSIS, 6, 0), [{ seq: 6, seat: 0, radar: true }]);
  assert.equal(heatRoute(BATTLE, 9, 1), '/replay/id/4/heat/1');
});

test('a position has no fleet in it, and nothing of its move', () => {
  const { sides } = knownBefore(BATTLE, 7);
  assert.deepEqual([sides[0].layout, sides[1].layout], [null, null]);
  assert.deepEqual([...sides[1].marks], [['A1', 'hit']]);
  assert.deepEqual(sides[1].scans, [{ at: 'B2', count: 2 }]);
  assert.deepEqual(knownBefore(BATTLE, 6).sides[1].scans, []);
});

test("the race counts a mine's reply for its owner, and ends at the review's totals", () => {
  assert.deepEqual(raceOf(BATTLE, ANALYSIS, 0), { struck: [0, 1, 1, 1], expected: [0, 0.25, 1, 1.25] });
  assert.deepEqual(raceOf(BATTLE, ANALYSIS, 1), { struck: [0, 0, 1, 2], expected: [0, 0, 0.125, 0.625] });
});

test('only a certainty is shown as one', () => {
  assert.deepEqual([0, 0.001, 0.124, 0.999, 1].map(wholePercent), [0, 1, 12, 99, 100]);
});

test('a square is called likelier than the best only when its figure is higher', () => {
  const likelier = (...chances) =>
    likelierThanBest({ best: { chance: 0.2 }, squares: chances.map((chance) => ({ chance })) })?.chance;
  assert.equal(likelier(0.2, 0.204), undefined);
  assert.equal(likelier(0.2, 0.22, 0.25, 0.21), 0.25);
});

const SEATS = [
  { accuracy: 61.2, luck: -1.4, hits: 9 },
  { accuracy: 88.7, luck: 2.3, hits: 17 },
];
const tell = (verdict, you, { seats = SEATS, ended = { winner: 1, reason: 'sunk' } } = {}) =>
  describeVerdict({ seats, verdict }, ended, { names: ['Anna', 'Boris'], you });

test('a verdict is worded for the winner, the loser and an onlooker', () => {
  speak('en');
  assert.deepEqual(
    [1, 0, null].map((you) => tell('skill', you)),
    [
      'You won by aiming better: your accuracy was 89 out of 100, against 61.',
      'Boris won by aiming better, with an accuracy of 89 out of 100 against your 61.',
      'Boris won by aiming better, with an accuracy of 89 out of 100 against 61.',
    ],
  );
  assert.equal(tell('luck', 0), 'You were unlucky: luck gave Boris about 4 hits more than it gave you.');
  for (const language of Object.keys(CATALOGUES)) {
    speak(language);
    const verdicts = ['skill', 'luck', 'skill_and_luck', 'close', 'newer'];
    const sentences = verdicts.flatMap((verdict) => [1, 0, null].map((you) => tell(verdict, you)));
    assert.equal(new Set(sentences).size, 15, language);
    assert.doesNotMatch(sentences.join(), /undefined|NaN/);
  }
});

test('a verdict falls back on what is known', () => {
  const t = speak('en');
  const plain = 'Boris won, and the hits stood at 17 to 9.';
  assert.equal(tell('newer', null), plain);
  assert.equal(tell('skill', null, { seats: [{ ...SEATS[0], accuracy: null }, SEATS[1]] }), plain);
  assert.equal(tell('close', 0, { ended: { winner: null, reason: 'draw' } }), t('review.verdict.draw'));
  const aborted = { ended: { winner: null, reason: 'aborted', cause: 'server' } };
  assert.equal(tell('unfinished', 0, aborted), t('review.verdict.unfinished'));
  assert.equal(tell('newer', 0, aborted), t('abort.server'));
});

test('moves, grades and luck are put in words, those of a newer server too', () => {
  speak('en');
  const moves = [{}, { weapon: 'bomber' }, { radar: true }, { weapon: 'laser' }];
  assert.deepEqual(
    moves.map((move) => moveName({ at: 'B2', ...move }, String)),
    ['B2', 'Bomber at B2', 'Radar at B2', 'Weapons at B2'],
  );
  assert.deepEqual(['wasted', 'newer'].map(gradeName), ['Wasted', '']);
  assert.deepEqual([2.44, -0.04, -3].map(signed), ['+2.4', '0.0', '−3.0']);
});

test('a lane runs one task at a time, rests, and skips all but the latest', async ({ mock }) => {
  mock.timers.enable({ apis: ['setTimeout'] });
  const lane = new Lane(300);
  const started = [];
  let finish;
  const ask = (name) => lane.run(() => new Promise((resolve) => started.push(name) && (finish = resolve)));
  async function finishAndWait(ms) {
    finish();
    await new Promise(setImmediate);
    mock.timers.tick(ms);
  }
  for (const name of 'abc') ask(name);
  mock.timers.tick(1000);
  await finishAndWait(299);
  assert.deepEqual(started, ['a']);
  mock.timers.tick(1);
  assert.deepEqual(started, ['a', 'c']);
  ask('d');
  lane.clear();
  await finishAndWait(300);
  ask('e');
  assert.deepEqual(started, ['a', 'c', 'e']);
});
