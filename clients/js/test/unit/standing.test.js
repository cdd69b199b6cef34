import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Standing } from '../../src/standing.js';

const challenged = (id) => ({ type: 'challenged', challenge: { id } });
const entry = (state) => ({ type: 'tournament', tournament: { id: 'cup', state }, status: 'active' });

test('what a new link repeats is no news, and what it leaves out has ended', () => {
  const standing = new Standing();
  for (const push of [challenged('a'), challenged('b'), entry('open'), { type: 'site', paused: true }]) {
    assert.equal(standing.note(push), true);
  }
  standing.note({ type: 'welcome' });
  assert.equal(standing.note(challenged('a')), false);
  assert.deepEqual(standing.sweep(), [
    { type: 'challenge_closed', challenge: 'b' },
    { type: 'entry_closed', tournament: entry('open').tournament },
    { type: 'site', paused: false },
  ]);
  assert.deepEqual([standing.challenges, standing.entries], [[{ id: 'a' }], []]);
});

test('a change in a tournament is news, and its end closes the entry', () => {
  const standing = new Standing();
  const news = ['open', 'open', 'running', 'finished'].map((state) => standing.note(entry(state)));
  assert.deepEqual([news, standing.entries], [[true, false, true, true], []]);
});

test('it holds a bounded number', () => {
  const standing = new Standing();
  for (let id = 0; id < 1100; id++) standing.note(challenged(String(id)));
  assert.equal(standing.challenges.length, 1024);
});
