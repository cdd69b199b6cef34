import { readFileSync } from 'node:fs';
import { expect, test } from './support/fixtures.js';

async function searchRanked(player, name) {
  await player.tick('Salvo');
  await player.tick('Classic', false);
  await player.press('Play ranked');
  await player.reaches('Ranked play needs a name');
  await player.register(name);
}

/** Anna aims at Boris's ships and Boris at her water, so he has a shot fewer for each ship that he loses. */
async function annaSinksBoris(anna, boris) {
  const [ships, water] = [await boris.ships(), await anna.water()];
  const spare = await boris.water();
  while (ships.length) {
    await boris.reaches('Your turn');
    const afloat = await boris.page.locator('.own .roster li:not(.wreck)').count();
    const [hers, his] = [[...ships.splice(0, 5), ...spare].slice(0, 5), water.splice(0, afloat)];
    await anna.volley(hers);
    await anna.reads('Your salvo is locked in.');
    await boris.volley(his);
    await expect(boris.square(his[0])).toHaveAttribute('aria-label', /miss/);
  }
}

async function checkReplay(visitor) {
  await visitor.reaches(/against/);
  await visitor.press('Next move');
  await visitor.press('Next move');
  await visitor.reads(/^3 of 6\./);
  expect(await visitor.squares('Борис', /hit|sunk/)).toHaveLength(10);
  await visitor.reads('Both seals held');
  await visitor.audit('replay');
  await visitor.press('Previous move');
  await visitor.page.reload();
  expect(await visitor.squares('Борис', /hit|sunk/)).toHaveLength(5);

  await visitor.press('Copy the link');
  await visitor.reads('Copied.');
  const [download] = await Promise.all([visitor.page.waitForEvent('download'), visitor.press('Download')]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).events.at(-1).reason).toBe('sunk');
}

test('two browsers play a ranked Salvo match to a rating change', async ({ visit }) => {
  const [anna, boris] = [await visit(), await visit('/', { plainHttp: true })];
  expect(await boris.page.evaluate(() => [crypto.subtle, navigator.clipboard])).toEqual([undefined, undefined]);
  await searchRanked(anna, 'Anna');
  await anna.reaches('Looking for an opponent');
  await anna.audit('searching');
  await searchRanked(boris, 'Борис');
  await anna.ready();
  await boris.ready();

  await anna.reaches('Your turn');
  await expect(anna.log).toContainText(/You sealed the fleet: [0-9a-f]{8}/);
  await expect(anna.page).toHaveTitle(/^● Your turn/);
  await expect(anna.page.getByRole('timer')).toHaveText(/^0:\d\d$/);
  await anna.square('A1').click();
  await anna.reads('1 of 5 targets picked.');
  await expect(anna.button('Fire')).toBeDisabled();
  await anna.square('A1').click();
  await anna.reads('0 of 5 targets picked.');
  await annaSinksBoris(anna, boris);

  await anna.reaches('Victory');
  await anna.reads('1662 +162');
  await boris.reaches('Defeat');
  await boris.reads('1338 −162');
  await boris.reads('The seal held');
  expect(await boris.squares('Enemy waters', /carrier/)).toEqual(await anna.squares('Your fleet', /carrier/));
  await anna.audit('victory');

  await boris.follow('Leaderboards');
  await boris.reaches('Leaderboards');
  await boris.follow('Salvo');
  await expect(boris.page.locator('tbody tr')).toHaveText([/^Anna1662\?1$/, /^Борисyou1338\?1$/]);
  await boris.audit('leaderboard');
  await boris.follow('Anna');
  await expect(boris.page.getByRole('img', { name: /Rating graph.* 1662/ })).toBeVisible();
  await boris.audit('profile');
  await boris.follow('Ranked · Salvo');
  await checkReplay(boris);
});
