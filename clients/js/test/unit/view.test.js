import assert from 'node:assert/strict';
import { test } from 'node:test';
import { View } from '../../src/node.js';

const rules = { grid: 7, fleet: [3, 2], advanced: true };
const next = {
  seats: [
    { step: 1, shots: 1, fuel: 3 },
    { step: 0, shots: 0, fuel: 0 },
  ],
  deadline: 99,
};
const strike = { seat: 0, marked: [], shots: [{ weapon: 'cannon', at: 'A2', impacts: [{ at: 'A2', result: 'hit' }] }] };
const events = [
  { kind: 'created', rules, players: [{ id: 'ada' }, { id: 'bob' }] },
  { kind: 'started', next },
  { kind: 'fired', strikes: [strike], next },
  { kind: 'ended', winner: 1, reason: 'resigned', reveal: [null, null], ratings: [{ after: 1400 }, { after: 1600 }] },
].map((event, index) => ({ ...event, seq: index + 1 }));

test('a view gives what a strategy needs', () => {
  const { enemy, own, opponent, shots, fuel, affordable, deadline } = new View('m', events.slice(0, 3), 'ada');
  assert.deepEqual([enemy.hits, enemy.open.length, own.open.length, enemy.afloat], [['A2'], 48, 49, [3, 2]]);
  assert.deepEqual(enemy.neighbours('A2'), ['A1', 'B2', 'A3']);
  assert.deepEqual([opponent.id, shots, fuel, deadline], ['bob', 1, 3, 99]);
  assert.deepEqual(affordable, ['cannon', 'radar', 'bomber']);
  assert.throws(() => enemy.cell('H1'), /"H1" is not a square from A1 to G7/);
});

test("the result and the rating are the viewer's", () => {
  const outcomes = ['ada', 'bob', null].map((viewer) => new View('m', events, viewer));
  assert.deepEqual(
    outcomes.map(({ result, rating }) => [result, rating?.after]),
    [
      ['lost', 1400],
      ['won', 1600],
      [null, undefined],
    ],
  );
});

test('fleets may stay hidden only if the battle never started', () => {
  assert.equal(new View('m', events).seals, false);
  assert.equal(new View('m', [events[0], { ...events[3], seq: 2 }]).seals, true);
});

test('an event that the view has is skipped, and a gap is refused', () => {
  const view = new View('m', events.slice(0, 2));
  view.apply(events[1]);
  assert.equal(view.seq, 2);
  assert.throws(() => view.apply(events[3]), /event 4 can't follow event 2/);
});
