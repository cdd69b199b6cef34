import assert from 'node:assert/strict';
import { test } from 'node:test';
import { foldBattle } from '../../../crates/server/web/client/battle.js';
import { freeLeaveAt, unsealedSeats } from '../../../crates/server/web/game/no-shows.js';
import { describeEnd } from '../../../crates/server/web/game/story.js';
import { speak } from '../support/catalogues.js';

const CREATED = { kind: 'created', time: 100_000, ruleset: 'classic' };
const sealed = (seat) => ({ kind: 'sealed', seat, commitment: 'seal' });
const battle = (...events) => foldBattle('id', events);

test('leaving is free after 45 s, or after 10 s offline if that is sooner', () => {
  const waiting = battle(CREATED, sealed(0));
  assert.deepEqual(
    [null, 90_000, 120_000, 140_000].map((offlineSince) => freeLeaveAt(waiting, 0, offlineSince)),
    [145_000, 110_000, 130_000, 145_000],
  );
});

test('both spans start afresh at the latest resumption', () => {
  const resumed = battle(CREATED, { kind: 'resumed', time: 150_000 }, sealed(0), { kind: 'resumed', time: 200_000 });
  assert.deepEqual([freeLeaveAt(resumed, 0, null), freeLeaveAt(resumed, 0, 120_000)], [245_000, 210_000]);
});

test("only the one who is ready in a queue's match is kept waiting", () => {
  assert.equal(freeLeaveAt(battle(CREATED), 0, 0), null);
  assert.equal(freeLeaveAt(battle(CREATED, sealed(1)), 0, 0), null);
  assert.equal(freeLeaveAt(battle(CREATED, sealed(0), sealed(1)), 0, 0), null);
  assert.equal(freeLeaveAt(battle({ ...CREATED, ruleset: undefined }, sealed(0)), 0, 0), null);
  assert.equal(freeLeaveAt(battle({ ...CREATED, tournament: 'id' }, sealed(0)), 0, 0), null);
});

test('an abort names each seat that did not seal', () => {
  speak('en');
  const told = (you, ...events) =>
    describeEnd(
      { reason: 'aborted', cause: 'not_ready' },
      { names: ['Anna', 'Boris'], you, unsealed: unsealedSeats(battle(CREATED, ...events)) },
    );
  assert.equal(told(null, sealed(1)), 'Anna was not ready in time.');
  assert.equal(told(0), 'You were not ready in time. Boris was not ready in time.');
});
