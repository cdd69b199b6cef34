import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canonical, findFault } from '../../../crates/server/web/client/layout.js';
import { describeFault } from '../../../crates/server/web/game/words.js';
import { speak } from '../support/catalogues.js';
import { vectors } from '../support/vectors.js';

test('the placement check agrees with every worked layout', () => {
  for (const [line, { rules, layout, error, canonical: expected }] of vectors('layouts').entries()) {
    assert.equal(findFault(layout, rules)?.code, error, `line ${line + 1}`);
    if (expected) assert.deepEqual(canonical(layout), expected, `line ${line + 1}`);
  }
});

test('a fault names the ships that cause it', () => {
  const ships = [
    { at: 'A1', len: 3, dir: 'across' },
    { at: 'G7', len: 1, dir: 'across' },
    { at: 'D2', len: 2, dir: 'down' },
  ];
  const fault = findFault({ ships }, { grid: 7, fleet: [3, 2, 1], touching: false });
  assert.deepEqual(fault.culprits, [0, 2]);
  speak('en');
  assert.match(describeFault(fault, { ships }), /^The cruiser and the destroyer touch/);
  speak('ru');
  assert.match(describeFault(fault, { ships }), /^Крейсер и эсминец касаются/);
});
