import { expect, test } from './support/fixtures.js';
import { engage, meet } from './support/visitor.js';
import { Wire } from './support/wire.js';

test('a reload and a server restart return to the same place in a battle', async ({ visit, server }) => {
  const pair = await engage(await meet(visit));
  const [first, second] = pair;
  const [ships, water] = [await second.ships(), await second.water()];
  await first.shoot(ships[0]);
  await first.shoot(water[0]);
  await second.shoot((await first.water())[0]);
  await first.reaches('Your turn');
  const view = async () => [await first.chart(), await first.chart('Your fleet')];
  const before = await view();

  await first.page.reload();
  await first.reaches('Your turn');
  expect(await view()).toEqual(before);

  for (const player of pair) player.expectOutage();
  await server.stop();
  await first.reads('Connection lost. Reconnecting…');
  await first.audit('offline');
  await server.start();
  for (const { page } of pair) await expect(page.getByText('Connection lost')).toBeHidden();
  expect(await view()).toEqual(before);
  await first.shoot(ships[1]);
  await expect(second.square(ships[1], 'Your fleet')).toHaveAttribute('aria-label', /hit|sunk/);

  await first.follow('Deepsix');
  await first.reads('You have a battle under way.');
  await first.confirm('Play the computer', 'Return to it');
  await first.reaches('Your turn');
});

test('a search for an opponent outlasts a reload and a server restart', async ({ visit, server }) => {
  const seeker = await visit();
  seeker.expectOutage();
  await seeker.press('Find an opponent');
  await seeker.reaches('Looking for an opponent');
  await seeker.page.reload();
  await seeker.reaches('Looking for an opponent');
  await server.stop();
  await server.start();

  const rival = await visit();
  await rival.press('Find an opponent');
  for (const player of [seeker, rival]) await player.reaches('Place your fleet');
});

test('a player who loses the connection catches up on the shots that they missed', async ({ visit }) => {
  const [first, second] = await engage(await meet(visit));
  const wire = await Wire.tap(second.page);
  const [[ship], [water]] = [await second.ships(), await second.water()];

  await wire.sever();
  await second.reads('Connection lost. Reconnecting…');
  await first.reads(/offline/);
  await first.shoot(ship);
  await first.shoot(water);
  wire.mend();
  await second.reaches('Your turn');
  expect(await second.squares('Your fleet', /hit|miss/)).toHaveLength(2);
  await second.shoot('A1');
});
