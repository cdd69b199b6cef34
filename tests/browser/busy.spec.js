import { expect, test } from './support/fixtures.js';
import { engage, meet } from './support/visitor.js';
import { Wire } from './support/wire.js';

/** Answers the next requests for a leaderboard with 429, one for each of `waits`, in seconds. */
async function shedReads(visitor, reason, waits) {
  // An address that changes just as the page starts is drawn twice, and the first time would use up the refusals.
  await visitor.reaches(/Hide your fleet/);
  visitor.expectError(/status of 429/);
  await visitor.page.route('**/api/v1/leaderboards/*', (route) => {
    if (!waits.length) return route.continue();
    const headers = { 'Retry-After': String(waits.shift()) };
    return route.fulfill({ status: 429, headers, json: { code: 'rate_limited', reason } });
  });
}

test('a read that is shed is tried again unseen', async ({ visit }) => {
  const visitor = await visit();
  const waits = [0, 0];
  await shedReads(visitor, 'workers_busy', waits);
  await visitor.open('/leaderboards/classic');
  await visitor.reaches('Leaderboards');
  expect(waits).toEqual([]);
});

for (const [reason, waits, words] of [
  ['workers_busy', [0, 0, 1], 'The server is busy. Try again in 1 second.'],
  ['too_often', [9], 'That is too much at once. Try again in 9 seconds.'],
]) {
  test(`a screen that stays refused with ${reason} says when to try again`, async ({ visit }) => {
    const visitor = await visit();
    await shedReads(visitor, reason, [...waits]);
    await visitor.open('/leaderboards/classic');
    await visitor.reaches('Crowded waters');
    await visitor.reads(words);
    await visitor.press('Try again');
    await visitor.reaches('Leaderboards');
  });
}

test('a watch that is shed is sent again, on opening a battle and on reconnecting', async ({ visit }) => {
  const [first, second] = await engage(await meet(visit, { preset: /^Classic/, untimed: true }));
  const [ship] = await second.ships();
  const spectator = await visit();
  const wire = await Wire.tap(spectator.page);
  wire.shedWatches(2);
  await spectator.open(first.route);
  await spectator.page.locator('[role=grid]').first().waitFor();

  await wire.sever();
  await first.shoot(ship);
  wire.shedWatches(2);
  wire.mend();
  await expect(spectator.page.locator(`[data-at="${ship}"][aria-label*="hit"]`)).toBeVisible();
  expect(wire.commands('watch').map(({ after }) => after)).toEqual([0, 0, 0, 3, 3, 3]);
  await expect(spectator.page.locator('.toast')).toHaveCount(0);
});
