import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Histories } from '../../../crates/server/web/net/histories.js';

const welcome = (seq) => ({ type: 'welcome', activity: { kind: 'match', match: 'm' }, seq });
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
    assert.equal(histories.areChecked, false);
    histories.note(events(2, times.slice(1)));
    assert.deepEqual([histories.areChecked, history.isLost], [true, isLost]);
    assert.deepEqual(histories.of('m'), { seq: times.length, time: times.at(-1), isLost: false });
  });
}
