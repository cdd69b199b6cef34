import { PHONE, expect, test } from './support/fixtures.js';
import { engage, twoAccounts } from './support/visitor.js';

const WAITING = 'Waiting for an opponent';

test('somebody who waits, or has listed a room, is one tap from a visitor with no account', async ({ visit }) => {
  const [seeker, host] = [await visit(), await visit('/setup/friend')];
  await seeker.tick('Salvo');
  await seeker.press('Find an opponent');
  await seeker.reaches('Looking for an opponent');
  await host.choose(/^Quick/);
  await host.page.getByLabel('List it in the lobby').check();
  await host.press('Create the invitation');
  await host.reads('It is in the lobby');

  const [first, second] = [await visit('/', PHONE), await visit()];
  for (const player of [seeker, host]) await player.follow('Deepsix');
  const [classic, salvo, room] = [/^Casual · Classic1 player waiting/, /^Casual · Salvo1 /, /^Guest\S+7×7, 4 ships/];
  await expect(first.rows(WAITING)).toHaveText([classic, salvo, room]);
  await expect(seeker.rows(WAITING)).toHaveText([room]);
  await expect(host.rows(WAITING)).toHaveText([classic, salvo]);
  await first.reads('2 online · 0 playing');
  await first.audit('lobby');

  await first.rows(WAITING).nth(1).getByRole('button').tap();
  for (const player of [first, seeker]) await player.reads('Casual · Salvo');
  await second.rows(WAITING).filter({ hasText: '7×7' }).getByRole('button').click();
  for (const player of [first, seeker, second, host]) await player.reaches('Place your fleet');
});

test('a refresh keeps the focus and the place of what is pointed at, and none comes out of sight', async ({
  visit,
}) => {
  const visitor = await visit('/help');
  const { page } = visitor;
  visitor.expectError(/status of 503/);
  const queue = (ruleset) => ({ ruleset, rated: false, waiting: 1 });
  let queues = [queue('ten_ships'), queue('salvo')];
  let reads = 0;
  await page.route('**/api/v1/lobby', (route) => {
    reads++;
    const json = { online: reads, playing: 0, queues, rooms: [], matches: [] };
    return route.fulfill(queues ? { json } : { status: 503, json: { code: 'unavailable' } });
  });
  await page.clock.install();
  await visitor.pauseClock();
  await visitor.follow('Deepsix');
  const play = visitor.rows(WAITING).filter({ hasText: 'Salvo' }).getByRole('button');
  await play.focus();
  await page.clock.runFor(1);
  await play.hover();
  const place = await play.boundingBox();

  queues = [queue('classic'), queue('salvo')];
  await page.clock.runFor(5500);
  await visitor.reads('2 online');
  await expect(visitor.rows(WAITING).getByRole('button').first()).toBeDisabled();
  await expect(visitor.rows(WAITING)).toHaveText([/Ten Ships/, /Salvo/, /Classic/]);
  await expect(play).toBeFocused();
  expect(await play.boundingBox()).toEqual(place);

  await visitor.setHidden(true);
  await page.clock.runFor(60_000);
  await visitor.setHidden(false);
  await visitor.reads('3 online');
  queues = null;
  await Promise.all([page.waitForResponse(/lobby$/), page.clock.runFor(5500)]);
  await visitor.follow('How to play');
  await visitor.reaches('How to play');
  await expect(page.locator('.toast')).toHaveCount(0);
  await page.clock.runFor(60_000);
  await visitor.follow('Settings');
  await visitor.reaches('Settings');
  expect(reads).toBe(4);
});

test('a spectator arrives from the front page, and Watch follows one battle and then the next', async ({ visit }) => {
  const follower = await visit();
  await follower.page.clock.install();
  await follower.follow('The best live battle');
  await follower.reads('No ranked battle is under way.');
  const pair = await twoAccounts(visit);
  for (const player of pair) await player.press('Play ranked');
  for (const player of pair) await player.reaches('Place your fleet');

  const spectator = await visit('/', PHONE);
  await spectator.rows('The best battles').filter({ hasText: 'Anna' }).getByRole('link', { name: 'Watch' }).tap();
  for (const viewer of [spectator, follower]) await viewer.reaches('The fleets are taking position');
  const [first, second] = await engage(pair);
  const [target] = await second.ships();
  await first.shoot(target);
  for (const viewer of [spectator, follower]) await expect(viewer.log).toContainText(`at ${target}: hit`);

  await second.confirm('Resign');
  await follower.reaches(/wins$/);
  for (const player of pair) await player.press('New opponent');
  await follower.page.clock.fastForward(10_000);
  await follower.reaches('The fleets are taking position');
  expect(follower.route).toBe('/watch');
});
