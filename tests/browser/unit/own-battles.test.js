import assert from 'node:assert/strict';
import { test } from 'node:test';
import { OwnBattles } from '../../../crates/server/web/net/own-battles.js';

const NOW = 1000;
const next = (step, shots) => ({ seats: [{}, { step, shots }] });
const created = (...ids) => ({ kind: 'created', players: ids.map((id) => ({ id })) });
const events = (match, from, time, ...all) => ({
  type: 'events',
  match,
  events: all.map((event, index) => ({ ...event, seq: from + index, time })),
});

function welcomed(activity = null) {
  const battles = new OwnBattles();
  battles.note({ type: 'welcome', player: { id: 'me' }, now: NOW, activity, last_match: 'last' });
  return battles;
}

test("a battle waits for the player's fleet, and then for each of their moves", () => {
  const battles = welcomed();
  const story = [
    [created('other', 'me'), 'fleet'],
    [{ kind: 'sealed', seat: 0 }, 'fleet'],
    [{ kind: 'sealed', seat: 1 }, null],
    [{ kind: 'started', next: next(0, 1) }, 0],
    [{ kind: 'fired', next: next(1, 0) }, null],
  ];
  for (const [index, [event, owed]] of story.entries()) {
    battles.note(events('m', index + 1, NOW, event));
    assert.equal(battles.get('m').owed, owed);
  }
  const again = story.slice(0, 4).map(([event]) => event);
  assert.equal(battles.note(events('m', 1, NOW, ...again)), false);
  assert.equal(battles.note(events('watched', 1, NOW, created('one', 'other'))), false);
  assert.equal(battles.all.length, 1);
});

test('an old battle that is opened does not become the latest, and one that ends does', () => {
  const battles = welcomed({ kind: 'match', match: 'active' });
  const whole = [created('other', 'me'), { kind: 'ended' }];
  for (const [match, time, latest] of [
    ['old', NOW - 1, 'last'],
    ['active', NOW - 1, 'active'],
    ['parked', NOW + 1, 'parked'],
    ['active', NOW - 1, 'parked'],
  ]) {
    battles.note(events(match, 1, time, ...whole));
    assert.deepEqual([battles.lastEnded, battles.all], [latest, []], match);
  }
});
