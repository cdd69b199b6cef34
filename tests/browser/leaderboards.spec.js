import { PHONE, expect, test } from './support/fixtures.js';
import { crowd, seedRatings } from './support/ladder.js';
import { PASSWORD, newAccount } from './support/visitor.js';

const rows = ({ page }) => page.locator('tbody tr');
const scrollOf = ({ page }) => page.evaluate(() => window.scrollY);

test('the established come first and share ranks, with the provisional unranked below', async ({ visit, server }) => {
  seedRatings(server, [
    { name: 'Lucky', rating: 2100, board: 'provisional' },
    { name: 'Asleep', rating: 2000, board: 'idle' },
    { name: 'Robot', rating: 1900, bot: true },
    { name: 'Castor', rating: 1800 },
    { name: 'Pollux', rating: 1800 },
    { name: 'Third', rating: 1700 },
  ]);
  const visitor = await visit('/leaderboards');
  const twin = /^1(Castor|Pollux)180030$/;
  await expect(rows(visitor)).toHaveText([twin, twin, '3Third170030', 'Lucky2100?30']);
  await visitor.reads('a rated battle within 30 days');
  await visitor.reads(/^Season 1 ends in /);
  await visitor.audit('leaderboard-established');
  await visitor.follow('Bots');
  await expect(rows(visitor)).toHaveText(['1Robot190030']);
  await expect(visitor.button('Play ranked')).toBeHidden();

  await visitor.open('/leaderboards/classic/all');
  await expect(rows(visitor)).toHaveCount(4);
  await visitor.follow('Third');
  await expect(visitor.page.locator('.record')).toHaveText('Rank3Wins20Losses10');
});

test('a player who has no rank is told what to do', async ({ visit, server }) => {
  const anna = await visit('/leaderboards/salvo');
  await anna.reads('To get a rank, create an account');
  await anna.press('Play ranked');
  await anna.register('Anna');
  await anna.reads('Ranked · Salvo');
  await anna.press('Cancel');
  await anna.reaches(/Hide your fleet/);
  await anna.follow('Leaderboards');
  await anna.reads('You have no rated battle under these rules yet.');

  for (const [board, advice] of [
    ['provisional', 'Your rating is provisional.'],
    ['idle', 'for 30 days. Play one to get your rank back.'],
  ]) {
    seedRatings(server, [{ name: 'Anna', rating: 1600, board }]);
    await anna.page.reload();
    await anna.reads(advice);
  }
  await anna.press('Play ranked');
  await anna.reads('Ranked · Classic');
});

test('the own row is pinned, and Back from a profile keeps the place', async ({ visit, server }) => {
  const anna = await newAccount(visit, 'Anna', PHONE);
  const { page } = anna;
  seedRatings(server, [...crowd(120), { name: 'Anna', rating: 1500 }]);
  await anna.follow('Leaderboards');
  const own = page.getByRole('row').filter({ hasText: 'Anna' });
  await expect(own).toHaveText('121Annayou150030');
  await expect(own).toBeInViewport();
  await anna.audit('leaderboard-pinned');

  await anna.press('Show more');
  const sailor = page.getByRole('link', { name: 'Sailor80', exact: true });
  await sailor.evaluate((link) => link.scrollIntoView({ block: 'center' }));
  const scroll = await scrollOf(anna);
  await sailor.tap();
  await anna.reaches('Sailor80');
  expect(await scrollOf(anna)).toBe(0);
  await page.goBack();
  await expect(sailor).toBeFocused();
  await expect(rows(anna)).toHaveCount(100);
  expect(await scrollOf(anna)).toBe(scroll);

  await anna.press('Show more');
  await expect(rows(anna)).toHaveCount(121);
  await expect(own).toHaveCount(1);
  await expect(own).toBeInViewport();

  await anna.follow('Salvo');
  await anna.reads('Nobody is ranked here yet.');
  await anna.follow('Classic');
  await expect(rows(anna)).toHaveCount(50);
});

test('an ended season is browsed, marks its top ten, and outlives an account', async ({ visit, server }) => {
  const anna = await newAccount(visit, 'Anna');
  anna.expectError(/status of 404/);
  await anna.open('/seasons');
  await anna.reads('No season has ended yet.');
  seedRatings(server, [...crowd(1), { name: 'Anna', rating: 1900 }]);
  server.admin('end-season');
  seedRatings(server, [{ name: 'Anna', rating: 2200 }]);

  await anna.follow('Leaderboards');
  await anna.reads(/^Season 2 ends in /);
  await anna.follow('Past seasons');
  await anna.follow('Season 1');
  await expect(rows(anna)).toHaveText(['1Sailor1200030', '2Annayou190030']);
  await anna.audit('season');
  await rows(anna).getByRole('link', { name: 'Anna' }).click();
  await expect(anna.page.locator('.honours li')).toHaveText(['2Season 1 · Classic']);
  await anna.follow('Season 1 · Classic');
  await anna.reaches('Season 1');
  await anna.follow('Salvo');
  await anna.reads('Nobody was ranked here when the season ended.');

  await anna.open('/seasons/2/salvo');
  await anna.reaches('Leaderboards');
  expect(anna.route).toBe('/leaderboards/salvo');
  await anna.open('/seasons/9');
  await anna.reads('There is no such season.');

  await anna.open('/account');
  await anna.page.getByText('Delete the account').click();
  await anna.type('Your password', PASSWORD);
  await anna.confirm('Delete it', 'Delete');
  await anna.reads('The account is deleted.');
  await anna.open('/seasons/1');
  await expect(rows(anna).last()).toHaveText('2Deleted player190030');
});

test.describe('with seasons off', () => {
  test.use({ flags: '--config no-seasons.toml' });

  test('the leaderboard mentions none', async ({ visit }) => {
    const visitor = await visit('/leaderboards');
    await visitor.reaches('Leaderboards');
    await expect(visitor.page.locator('main')).not.toContainText(/season/i);
  });
});

test('a screen whose code could not be fetched opens on another try', async ({ visit }) => {
  const visitor = await visit();
  await visitor.reaches(/Hide your fleet/);
  visitor.expectError(/net::ERR_FAILED/);
  await visitor.page.route('**/ui/ladder.js', (route) => route.abort(), { times: 1 });
  await visitor.follow('Leaderboards');
  await visitor.reaches('No signal');
  await visitor.press('Try again');
  await visitor.reaches('Leaderboards');
});
