import { expect, test } from './support/fixtures.js';
import { engage, recordNotifications, twoAccounts } from './support/visitor.js';
import { Wire } from './support/wire.js';

/** Anna's room of three days, which Boris joins. She opens, and both are left before placement. */
async function meetAtLeisure([anna, boris]) {
  await anna.open('/setup/friend');
  await anna.choose('3 days');
  await anna.choose(/^Me$/);
  await anna.press('Create the invitation');
  await boris.open(`/join/${await anna.page.locator('.code').textContent()}`);
  await boris.reads('Up to 3 days a move.');
  await boris.press('Join the battle');
  await anna.reaches(/has joined$/);
  await anna.follow('Place your fleet');
}

test('a battle of days goes on across a restart, beside other battles, and has a rematch', async ({
  visit,
  server,
}) => {
  const pair = await twoAccounts(visit, { permissions: ['notifications'] });
  const [anna, boris] = pair;
  const shown = await recordNotifications(anna);
  await anna.follow('Settings');
  await anna.page.getByLabel('Notifications').check();
  await anna.page.evaluate(() => navigator.serviceWorker.ready);
  await meetAtLeisure(pair);
  await engage(pair);
  await anna.reads('Private battle · 3 days a move');
  const [annasWater, [target]] = [await anna.water(), await boris.water()];
  await anna.shoot(target);
  await anna.follow('Deepsix');
  await anna.press('Play the computer');
  await anna.reaches('Place your fleet');

  for (const player of pair) player.expectOutage();
  await server.stop();
  await anna.reads('Connection lost.');
  await server.start();
  await expect(anna.page.getByText('Connection lost.')).toBeHidden();
  await anna.setHidden(true);
  await boris.shoot(annasWater[0]);
  await expect.poll(() => shown.jsonValue()).toEqual(['It is your move against Boris.']);
  await boris.press('Claim the win');
  await boris.reads('You can claim the win once your opponent has not moved for 3 days. Try again in 3 days.');

  await anna.setHidden(false);
  await anna.confirm('Leave');
  await anna.reads('It is your move against Boris.');
  await anna.follow('Back to port');
  await expect(anna.rows('Your battles')).toHaveText([/^BorisYour move · Private battle · 3 days a move/]);
  await anna.rows('Your battles').getByRole('link').click();
  await expect(anna.square(annasWater[0], 'Your fleet')).toHaveAttribute('aria-label', /miss/);
  await anna.confirm('Resign');
  await boris.reaches('Victory');
  await boris.follow('Back to port');

  await anna.press('Rematch');
  await anna.reads('You have offered a rematch.');
  await boris.reads('3 days a move');
  await boris.press('Accept');
  await boris.reads('Challenge · 3 days a move');
  await anna.follow('Go to the rematch');
  await anna.reaches('Place your fleet');
});

test('a room of days waits on the front page, and keeps its host from nothing', async ({ visit }) => {
  const host = await visit('/setup/friend');
  await host.choose('7 days');
  await host.press('Create the invitation');
  await host.reads('Up to 7 days a move.');
  const code = await host.page.locator('.code').textContent();
  await host.follow('Deepsix');
  await host.press('Play the computer');
  await host.reaches('Place your fleet');
  await host.follow('Deepsix');
  await expect(host.rows('Your battles')).toHaveText([/^Computer/, new RegExp(`^Invitation ${code}`)]);
  await host.press('Copy the link');
  await host.reads('Copied.');
  expect(await host.page.evaluate(() => navigator.clipboard.readText())).toContain(`#/join/${code}`);
  await host.press('Cancel');
  await host.heading.click();
  await expect(host.rows('Your battles')).toHaveCount(1);
});

test('a shot that waits in a parked battle is dropped if a restore has rewound it', async ({ visit, server }) => {
  const pair = [await visit(), await visit()];
  const [anna, boris] = pair;
  await meetAtLeisure(pair);
  await engage(pair);
  const ships = await boris.ships();
  server.backUp();
  await anna.shoot(ships[0]);
  const wire = await Wire.tap(anna.page);
  await anna.page.locator('.armed').waitFor();
  const battle = anna.route;
  await wire.sever();
  await anna.reads('Connection lost.');
  await anna.square(ships[1]).click();
  // Off the battle's screen, nothing else asks for its events.
  await anna.follow('Settings');

  for (const player of pair) player.expectOutage();
  await server.restore();
  wire.mend();
  await expect.poll(() => wire.commands('watch').filter(({ after }) => after > 0)).toHaveLength(1);
  await anna.open(battle);
  await anna.shoot(ships[2]);
  expect(wire.commands('fire').map(({ shots }) => shots[0].at)).toEqual([ships[2]]);
});
