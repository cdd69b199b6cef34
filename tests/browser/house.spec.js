import { Api, Bot } from '../../clients/js/src/node.js';
import { expect, test } from './support/fixtures.js';
import { PASSWORD } from './support/visitor.js';

/** A bot that meets the house, and holds its fifth shot until it is released. */
async function botAgainstHouse({ url }) {
  const api = new Api(url);
  await api.register('Hal', PASSWORD, { bot: true });
  let release;
  const released = new Promise((resolve) => (release = resolve));
  async function chooseMove({ owed, enemy }) {
    if (owed.step >= 4) await released;
    return enemy.open[0];
  }
  return { release, played: new Bot(api, chooseMove).play({ queue: { ruleset: 'classic', house: true }, matches: 1 }) };
}

test("a bot's battle with the house is listed, watched, and found on its profile", async ({ visit, server }) => {
  const visitor = await visit('/', { paced: true });
  const { page } = visitor;
  await page.clock.install();
  const { release, played } = await botAgainstHouse(server);
  const row = visitor.rows('The best battles');
  await expect(row).toHaveText(
    /^(Hal \(1500\?\) against Computer \(medium\)|Computer \(medium\) against Hal \(1500\?\))Ranked/,
  );
  await row.getByRole('link').click();
  await visitor.reaches('Hal is aiming');

  // With the page's clock stopped, any pause before the computer's shots would last for ever.
  await visitor.pauseClock();
  release();
  await played;
  await expect(page.locator('.result')).toContainText(/Hal\s*\d+ [−+]\d+/);
  await expect(page.locator('.result')).not.toContainText('+0');
  await page.clock.resume();
  await visitor.reads('Both seals held');

  await visitor.open('/player/Hal');
  await expect(page.getByRole('row', { name: /Computer \(medium\) Ranked/ }).getByRole('link')).toHaveText([
    'Ranked · Classic',
  ]);
  await visitor.open('/players');
  await page.locator('main input').fill('Ha');
  await expect(page.getByRole('link', { name: 'Hal', exact: true })).toBeVisible();
});
