import assert from 'node:assert/strict';
import { test } from 'node:test';
import { othersWaiting } from '../../../crates/server/web/game/lobby.js';

const QUEUES = [
  { ruleset: 'classic', rated: true, waiting: 2 },
  { ruleset: 'classic', rated: false, waiting: 1 },
  { ruleset: 'salvo', rated: true, waiting: 1 },
  { ruleset: 'advanced', rated: true, waiting: 0 },
  { ruleset: 'weekly', rated: false, waiting: 1 },
];
const wide = { ruleset: 'classic', rulesets: ['classic', 'salvo'], rated: true, or_casual: true, since: 0 };

for (const [name, ticket, now, left] of [
  ['no ticket', null, 0, 'classic 2, classic 1, salvo 1, weekly 1'],
  ['a rated ticket', wide, 19_999, 'classic 1, classic 1, weekly 1'],
  ['a rated ticket that casual ones can meet', wide, 20_000, 'classic 1, weekly 1'],
  ['a weekly ticket', { ruleset: 'weekly', rated: true, since: 0 }, 0, 'classic 2, classic 1, salvo 1'],
]) {
  test(`the holder of ${name} is shown only the others`, () => {
    const queues = othersWaiting(QUEUES, ticket, now).map(({ ruleset, waiting }) => `${ruleset} ${waiting}`);
    assert.equal(queues.join(', '), left);
  });
}
