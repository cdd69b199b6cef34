import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Histories } from '../../../crates/server/web/client/histories.js';

const player = { id: 'p' };
const welcome = (seq) => ({ type: 'welcome', player, activity: { kind: 'match', match: 'm' }, seq });
const events = (from, times, match = 'm') => ({
  type: 'events',
  match,
  events: times.map((time, index) => ({ seq: from + index, time })),
});

for (const [name, times, isLost] of [
  ['the same', [10, 20, 30], false],
  ['longer', [10, 20, 30, 40], false],
  ['shorter', [10, 20], true],
  ['as long, but another', [10, 20, 31], true],
  ['longer, and another', [10, 21, 31, 41], true],
]) {
  test(`a history that comes back ${name} is ${isLost ? 'lost' : 'kept'}`, () => {
    const histories = new Histories();
    histories.note(events(1, [10, 20, 30]));
    const history = histories.of('m');
    histories.note(welcome(times.length));
    histories.note(events(1, times.slice(0, 1)));
    histories.note(events(1, [1, 2, 3, 4], 'another match'));
    assert.equal(histories.isChecked('m'), times.length < 3);
    assert.equal(histories.needsWatch('m'), false);
    histories.note(events(2, times.slice(1)));
    assert.deepEqual([histories.isChecked('m'), history.isLost], [true, isLost]);
    const now = histories.of('m');
    assert.deepEqual([now.seq, now.time, now.isLost], [times.length, times.at(-1), false]);
  });

  test(`a parked history that comes back ${name} is ${isLost ? 'lost' : 'kept'}`, () => {
    const histories = new Histories();
    histories.note(events(1, [10, 20, 30]));
    const history = histories.of('m');
    // The first link dies before it has told anything.
    for (let links = 0; links < 2; links++) histories.note({ type: 'welcome', player, activity: null });
    assert.equal(histories.needsWatch('m'), true);
    histories.noteLatest('m', times.length);
    assert.equal(histories.needsWatch('m'), false);
    histories.note(events(3, times.slice(2)));
    assert.deepEqual([histories.isChecked('m'), history.isLost], [true, isLost]);
  });
}
