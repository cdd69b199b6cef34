import { setTimeout as sleep } from 'node:timers/promises';
import { fightToTheEnd } from './support/admiral.js';
import { expect, test } from './support/fixtures.js';
import { seedDailyWins } from './support/ladder.js';
import { Wire } from './support/wire.js';

const DAY_MS = 86_400_000;

test.use({ flags: '--no-rate-limits --config one-twist.toml' });

// The server runs on the real clock, and a battle that spans midnight belongs to the day or week before.
test.beforeEach(async () => {
  const [untilMidnight, { timeout }] = [DAY_MS - (Date.now() % DAY_MS), test.info()];
  if (untilMidnight > timeout) return;
  test.setTimeout(2 * timeout);
  await sleep(untilMidnight);
});

test('the Daily Challenge ends in a result to share that names no square', async ({ visit }) => {
  const player = await visit('/daily');
  await player.reaches('<i>Skirmish</i>');
  await player.press('Take the challenge');
  await player.ready();
  const won = (await fightToTheEnd(player)) === 'Victory';
  await player.follow('Standings and sharing');
  await player.press('Copy your result');
  await player.reads('Copied.');
  const text = await player.page.evaluate(() => navigator.clipboard.readText());
  expect(text).toMatch(
    new RegExp(`^Deepsix Daily .+\n${won ? 'Won in' : 'Lost after'} \\d+ shots\n[🌊💥\n]+http\\S+/#/daily$`, 'u'),
  );
  await expect(player.page.locator('tbody tr')).toHaveCount(won ? 1 : 0);
  await player.audit('daily');
});

test('the daily standings open on older accounts once one has won, and switch to everyone', async ({
  visit,
  server,
}) => {
  seedDailyWins(server, [{ name: 'Fresh', shots: 9, old: false }]);
  const visitor = await visit('/daily');
  const rows = visitor.page.locator('tbody tr');
  await expect(rows).toHaveText(['1Fresh9']);
  await expect(visitor.page.getByRole('radio')).toHaveCount(0);

  seedDailyWins(server, [
    { name: 'Castor', shots: 12, old: true },
    { name: 'Pollux', shots: 12, old: true },
    { name: 'Third', shots: 15, old: true },
  ]);
  await visitor.page.reload();
  await expect(rows).toHaveText(['1Castor12', '1Pollux12', '3Third15']);
  await visitor.audit('daily-accounts');
  await visitor.choose('Everyone');
  await visitor.follow('Fresh');
  await visitor.reaches('Fresh');
  await visitor.page.goBack();
  await expect(rows).toHaveText(['1Fresh9', '2Castor12', '2Pollux12', '4Third15']);
});

test('daily practice says that it is practice, and asks never to be counted', async ({ visit }) => {
  const player = await visit('/daily');
  const wire = await Wire.tap(player.page);
  await player.press('Take the challenge');
  await player.press('Leave');
  await player.reads('This uses up the attempt.');
  await player.page.getByRole('dialog').getByRole('button', { name: 'Leave' }).click();
  await player.follow('Standings and sharing');
  await player.reads('An account keeps it.');

  await player.press('Practise');
  await player.reads('Daily practice · <i>Skirmish</i>');
  await player.reads('This is practice.');
  await player.press('Leave');
  await player.reads('The battle will be called off.');
  await player.page.getByRole('dialog').getByRole('button', { name: 'Leave' }).click();
  await player.press('Practise again');
  await player.reaches('Place your fleet');
  expect(wire.commands('daily_start').map(({ practice }) => practice)).toEqual([undefined, true, true]);
});

test('a daily screen that is left open loads the new day at midnight', async ({ visit }) => {
  const { page } = await visit('/help');
  await page.clock.install();
  await page.goto('/#/daily');
  await expect(page.getByRole('button', { name: 'Take the challenge' })).toBeVisible();
  const reloaded = page.waitForRequest(/\/api\/v1\/daily$/);
  await page.clock.fastForward(DAY_MS);
  expect((await reloaded).method()).toBe('GET');
});

test('two players meet in the weekly event, and the winner scores', async ({ visit }) => {
  const players = [];
  for (const name of ['Anna', 'Boris']) {
    const player = await visit('/register');
    await player.register(name);
    await player.follow('Weekly event');
    await player.reads('No battle has counted yet.');
    await player.press('Find an opponent');
    players.push(player);
  }
  const [anna, boris] = players;
  for (const player of players) await player.ready();
  await boris.confirm('Resign');
  await anna.reaches('Victory');
  await anna.reads('You scored a point in the weekly event.');
  await boris.reads('only a win scores a point.');
  await anna.open('/events');
  await expect(anna.page.locator('tbody tr').first()).toHaveText(/^1Annayou11$/);
  await anna.audit('weekly');

  await anna.press('Find an opponent');
  await boris.press('New opponent');
  for (const player of players) await player.reads('has counted this week already.');
  for (const player of players) await player.ready();
  await boris.confirm('Resign');
  await anna.reaches('Victory');
  await anna.reads('No point is at stake');
});
