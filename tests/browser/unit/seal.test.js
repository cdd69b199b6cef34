import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { foldBattle } from '../../../crates/server/web/client/battle.js';
import { commitmentOf, sealHeld } from '../../../crates/server/web/client/seal.js';
import { sha256 } from '../../../crates/server/web/client/sha256.js';
import { eventsOf, vectors } from '../support/vectors.js';

const SALT = 'ab'.repeat(32);

function finishedBattles() {
  const battles = vectors('battles').map((vector) => {
    const [created, ...rest] = eventsOf(vector, SALT);
    const seals = vector.layouts.map((layout, seat) => ({
      kind: 'sealed',
      seat,
      commitment: commitmentOf('m', seat, layout, SALT),
    }));
    return foldBattle('m', [created, ...seals, ...rest]);
  });
  return battles.filter((battle) => battle.ended);
}

test('SHA-256 agrees with Node at every length around the block boundaries', () => {
  for (let length = 0; length < 200; length++) {
    const text = `я${'x'.repeat(length)}`;
    assert.equal(sha256(text), createHash('sha256').update(text).digest('hex'));
  }
});

test('commitments agree with every worked seal', () => {
  for (const { match, seat, layout, salt, commitment } of vectors('seals')) {
    assert.equal(commitmentOf(match, seat, layout, salt), commitment);
  }
});

test('both seals hold in every worked battle', () => {
  const battles = finishedBattles();
  assert.ok(battles.length > 20);
  for (const battle of battles) assert.ok(sealHeld(battle, 0) && sealHeld(battle, 1));
});

test('a seal does not hold for another salt, or for a hit that was called a miss', () => {
  const [salted] = finishedBattles();
  salted.ended.reveal[0].salt = 'cd'.repeat(32);
  assert.equal(sealHeld(salted, 0), false);

  const [lied] = finishedBattles();
  const shots = lied.events.flatMap(({ strikes = [] }) => strikes.flatMap(({ seat, shots }) => (seat ? shots : [])));
  shots.flatMap(({ impacts }) => impacts).find(({ result }) => result === 'hit').result = 'miss';
  assert.equal(sealHeld(lied, 0), false);
});
