import assert from 'node:assert/strict';
import { test } from 'node:test';
import { foldBattle } from '../../../crates/server/web/client/battle.js';
import { areaOf } from '../../../crates/server/web/client/weapons.js';
import { Aim } from '../../../crates/server/web/game/aim.js';
import { dailyShareText } from '../../../crates/server/web/game/share.js';
import { narrate } from '../../../crates/server/web/game/story.js';
import { speak } from '../support/catalogues.js';
import { eventsOf, vectors } from '../support/vectors.js';

speak('en');

const battles = vectors('battles').map((vector) => foldBattle('m', eventsOf(vector)));

function aimWith({ shots, fuel = 0, repeats = 'refuse' }) {
  const started = { kind: 'started', next: { seats: [{ shots, fuel }, {}] } };
  return new Aim(foldBattle('m', [{ kind: 'created', rules: { grid: 10, repeats } }, started]), 0);
}

test('the loser of a worked battle has lost exactly its fleet, and the winner has not', () => {
  const decided = battles.filter(({ ended }) => ended?.reason === 'sunk');
  assert.ok(decided.length > 10);
  for (const { sides, rules, ended } of decided) {
    assert.deepEqual(sides[1 - ended.winner].lost.toSorted(), rules.fleet.toSorted());
    assert.ok(sides[ended.winner].lost.length < rules.fleet.length);
  }
});

test('the area shown for a weapon holds every square that it struck', () => {
  const shots = battles.flatMap(({ events, rules }) =>
    events
      .flatMap((event) => event.strikes ?? [])
      .flatMap((strike) => strike.shots.map((shot) => ({ ...shot, grid: rules.grid }))),
  );
  for (const { weapon, at, impacts, grid } of shots.filter((shot) => shot.weapon !== 'mine')) {
    const area = areaOf(weapon, at, grid);
    assert.ok(
      impacts.every((impact) => area.includes(impact.at)),
      `${weapon} at ${at}`,
    );
  }
  const sizes = ['cannon', 'bomber', 'torpedo', 'airstrike', 'atomic'].map((weapon) => areaOf(weapon, 'E5', 10).length);
  assert.deepEqual(sizes, [1, 5, 10, 9, 25]);
});

test('a volley reserves fuel as it is picked, and gives it back', () => {
  const aim = aimWith({ shots: 2, fuel: 7 });
  aim.choose('airstrike');
  aim.toggle('E5');
  assert.deepEqual([aim.tool, aim.fuel, aim.affords('radar'), aim.complete], ['cannon', 1, false, false]);
  aim.toggle('A1');
  assert.ok(aim.complete);
  assert.equal(aim.toggle('A2'), 'all_picked');
  aim.toggle('E5');
  assert.deepEqual([aim.picks, aim.fuel], [[{ at: 'A1', weapon: 'cannon' }], 7]);
});

test('the radar is ready only once it has a square, however many targets are picked', () => {
  const aim = aimWith({ shots: 2, fuel: 2 });
  for (const at of ['A1', 'A2']) aim.toggle(at);
  aim.choose('radar');
  assert.equal(aim.complete, false);
  aim.toggle('E5');
  assert.deepEqual([aim.complete, aim.sweep, aim.picks.length], [true, 'E5', 2]);
});

test('a weapon chosen after every target takes the place of one, and nothing fires until it has', () => {
  const aim = aimWith({ shots: 2, fuel: 3 });
  for (const at of ['A1', 'A2']) aim.toggle(at);
  aim.choose('bomber');
  assert.deepEqual([aim.complete, aim.toggle('E5')], [false, 'all_picked']);
  aim.toggle('A1');
  assert.deepEqual(aim.picks, [
    { at: 'A2', weapon: 'cannon' },
    { at: 'A1', weapon: 'bomber' },
  ]);
  assert.ok(aim.complete);
});

test('a closed square can be picked only where repeats are wasted', () => {
  for (const [repeats, picked] of [
    ['refuse', 0],
    ['waste', 1],
  ]) {
    const aim = aimWith({ shots: 1, repeats });
    aim.battle.sides[1].marks.set('B2', 'miss');
    aim.toggle('B2');
    assert.equal(aim.picks.length, picked);
  }
});

test('a strike is told shot by shot, with each sinking by name', () => {
  const shots = [
    { weapon: 'cannon', at: 'B7', impacts: [{ at: 'B7', result: 'sunk', len: 2 }] },
    { weapon: 'bomber', at: 'E4', intercepted: true, impacts: [] },
    { weapon: 'cannon', at: 'A1', impacts: [{ at: 'A1', result: 'miss' }] },
  ];
  assert.deepEqual(
    narrate({ kind: 'fired', strikes: [{ seat: 0, shots }] }, { names: ['Anna'], you: 0, square: (at) => at }),
    ['You fired at B7: destroyer sunk; the bomber at E4: shot down; at A1: miss.'],
  );
});

test('the daily result shows hits and misses, ten to a line', () => {
  const shots = [...Array(10).fill(false), true, true];
  const text = dailyShareText({
    date: '2026-12-25',
    twist: 'Fog',
    won: true,
    total: 12,
    shots,
    streak: 3,
    link: 'here',
  });
  assert.equal(text, `Deepsix Daily 2026-12-25: Fog\nWon in 12 shots · 3-day streak\n${'🌊'.repeat(10)}\n💥💥\nhere`);
});
