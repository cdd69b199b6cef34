import { PHONE, expect, test } from './support/fixtures.js';
import { engage, twoAccounts } from './support/visitor.js';
import { Wire } from './support/wire.js';

const NOTICE = 'Classic: 1500 (+162)';
const notices = ({ page }) => page.getByText(NOTICE);

/** Anna, who has lost a rated battle to Boris. */
async function victim(visit, options) {
  const players = await twoAccounts(visit, options);
  const [anna, boris] = players;
  for (const player of players) await player.press('Play ranked');
  await engage(players);
  await anna.confirm('Resign');
  await anna.reaches('Defeat');
  await boris.page.close();
  return anna;
}

test('a refund is told once however often it comes, until it is dismissed in any tab', async ({ visit, server }) => {
  const anna = await victim(visit, PHONE);
  await anna.open('/player/Boris');
  await expect(anna.page.locator('.versus')).toHaveText('Your rated record against BorisWins0Losses1');
  const wire = await Wire.tap(anna.page);
  const pushes = () => wire.received.filter(({ type }) => type === 'refunded').length;
  await anna.reaches('Boris');
  server.admin('ban', 'Boris', '--refund');
  await anna.reads(NOTICE);
  await wire.drop();
  await expect.poll(pushes).toBe(2);

  await anna.open('/player/Anna');
  await anna.reads('Points given back after an opponent was banned.');
  await expect(anna.page.getByRole('img', { name: /from 1500 to 1500/ }).locator('.dot')).toHaveCount(1);
  await expect(notices(anna)).toHaveCount(1);
  await anna.audit('refund');

  const tab = await anna.secondTab('/');
  await tab.reads(NOTICE);
  const dismissal = tab.page.waitForResponse((response) => response.request().method() === 'DELETE');
  await tab.press('Dismiss');
  const { time } = wire.received.find(({ type }) => type === 'refunded');
  expect((await dismissal).url()).toBe(`${server.url}/api/v1/me/notices?until=${time}`);
  expect((await dismissal).status()).toBe(204);
  for (const visitor of [tab, anna]) await expect(notices(visitor)).toHaveCount(0);
});

test('a refund stays if its dismissal fails, and goes with its player', async ({ visit, server }) => {
  const anna = await victim(visit);
  anna.expectError(/net::ERR_FAILED/);
  server.admin('ban', 'Boris', '--refund');
  await anna.page.route('**/me/notices?*', (route) => route.abort());
  await anna.press('Dismiss');
  await anna.reads('The server cannot be reached.');
  await expect(notices(anna)).toHaveCount(1);
  await anna.open('/account');
  await anna.press('Sign out');
  await expect(notices(anna)).toHaveCount(0);
});
