import assert from 'node:assert/strict';
import { test } from 'node:test';
import { partWith, partsOf, tieOfInterest } from '../../../crates/server/web/game/bracket.js';

/** Every tie is named for its round and its place, and the first `decided` rounds are over. */
const bracketOf = (depth, decided = 0) =>
  Array.from({ length: depth }, (_, round) =>
    Array.from({ length: 2 ** (depth - 1 - round) }, (_, place) => ({
      round,
      place,
      players: [{ id: `${round} ${place}` }, null],
      winner: round < decided ? 0 : undefined,
    })),
  );

test('the parts of any bracket are trees of at most 16 ties a round, and show every tie', () => {
  for (let depth = 1; depth <= 8; depth++) {
    const rounds = bracketOf(depth);
    const parts = partsOf(rounds);
    assert.equal(new Set(parts.flatMap((part) => part.rounds.flat())).size, 2 ** depth - 1);
    for (const part of parts) {
      assert.ok(part.rounds[0].length <= 16);
      assert.equal(part.rounds[0][0].round, part.first);
      assert.equal(part.rounds.at(-1).length, 1);
      for (const [index, ties] of part.rounds.slice(1).entries())
        for (const [at, tie] of ties.entries()) assert.equal(part.rounds[index][2 * at].place, 2 * tie.place);
    }
  }
});

test("the part shown has the viewer's tie, or else the earliest undecided one, or else the final", () => {
  const shown = (rounds, player) => partWith(partsOf(rounds), tieOfInterest(rounds, player));
  assert.equal(shown(bracketOf(8), '0 127'), 7);
  assert.equal(shown(bracketOf(8)), 0);
  assert.equal(shown(bracketOf(8, 1), '0 127'), 0);
  assert.equal(shown(bracketOf(8, 4)), 8);
  assert.equal(shown(bracketOf(8, 8)), 8);
});
