import { expect, test } from './support/fixtures.js';
import { engage, meet, twoAccounts } from './support/visitor.js';
import { Wire } from './support/wire.js';

const REWOUND = 'The server has lost the latest moves.';
const STRUCK = /miss|hit|sunk/;

const lastSeq = (wire) => wire.received.findLast(({ type }) => type === 'events').events.at(-1).seq;

/** An untimed battle, backed up at `seq` 6 and played on to 13. The opener fires only at ships, and so keeps the turn. */
async function playedPastABackup(visit, server) {
  const [anna, boris] = await engage(await meet(visit, { preset: /^Classic/, untimed: true }));
  const spectator = await visit(anna.route);
  const ships = await boris.ships();
  for (const visitor of [anna, boris, spectator]) visitor.expectOutage();
  for (const at of ships.slice(0, 2)) await anna.shoot(at);
  server.backUp();
  for (const at of ships.slice(2, 9)) await anna.shoot(at);
  return { anna, boris, spectator, ships };
}

/** The squares that a spectator sees struck, on either grid. */
const struckInView = ({ page }) =>
  page
    .locator('[role=grid] [data-at]')
    .evaluateAll((all) => all.filter((cell) => /hit|sunk/.test(cell.ariaLabel)).map((cell) => cell.dataset.at));

test('a restore takes players and spectators back to the backup, and play goes on', async ({ visit, server }) => {
  const { anna, boris, spectator, ships } = await playedPastABackup(visit, server);
  await expect.poll(() => struckInView(spectator)).toEqual(ships.slice(0, 9));
  await Promise.all([server.restore(), ...[anna, boris, spectator].map((visitor) => visitor.reads(REWOUND))]);
  await expect.poll(() => anna.squares('Enemy waters', STRUCK)).toEqual(ships.slice(0, 2));

  await anna.shoot(ships[2]);
  await expect.poll(() => boris.squares('Your fleet', STRUCK)).toEqual(ships.slice(0, 3));
  await expect.poll(() => struckInView(spectator)).toEqual(ships.slice(0, 3));
});

test('a history that has grown past the page again is reloaded, and a waiting shot is dropped', async ({
  visit,
  server,
}) => {
  const { anna, boris, spectator, ships } = await playedPastABackup(visit, server);
  const water = await boris.water();
  await anna.shoot(water[0]);
  const wires = [await Wire.tap(boris.page), await Wire.tap(spectator.page)];
  await boris.reaches('Your turn');
  await expect.poll(() => struckInView(spectator)).toEqual(ships.slice(0, 9));
  expect(wires.map(lastSeq)).toEqual([14, 14]);
  for (const wire of wires) await wire.sever();
  await boris.reads('Connection lost.');
  await boris.square('A1').click();

  await Promise.all([server.restore(), anna.reads(REWOUND)]);
  await expect.poll(() => anna.squares('Enemy waters', STRUCK)).toHaveLength(2);
  for (const at of [...ships.slice(-8), water[1]]) await anna.shoot(at);
  for (const wire of wires) wire.mend();
  await Promise.all([boris.reads(REWOUND), spectator.reads(REWOUND)]);
  const hits = [...ships.slice(0, 2), ...ships.slice(-8)];
  await expect.poll(() => boris.squares('Your fleet', /hit|sunk/)).toEqual(hits);
  await expect.poll(() => struckInView(spectator)).toEqual(hits);
  expect(wires.map(lastSeq)).toEqual([15, 15]);

  // The same `step` is due in both histories, so the server would have taken the shot at A1.
  await boris.shoot('J10');
  expect(wires[0].commands('fire').map(({ shots }) => shots[0].at)).toEqual(['J10']);
});

test('a rematch that a restore took away is said to be lost, and can be played anew', async ({ visit, server }) => {
  const pair = await engage(await meet(visit));
  const [anna, boris] = pair;
  const firstBattle = anna.route;
  await boris.confirm('Resign');
  await anna.reaches('Victory');
  server.backUp();
  await anna.press('Rematch');
  await boris.press(/^Accept/);
  for (const player of pair) await player.reaches('Place your fleet');
  await boris.open(firstBattle);
  await boris.reaches('Defeat');
  await expect(boris.button('Rematch')).toBeHidden();

  for (const player of pair) player.expectOutage();
  await Promise.all([server.restore(), anna.reads('The server has lost this battle.')]);
  await anna.reads('There is no such battle.');
  await boris.press('Rematch');
  await anna.reads('A rematch is on offer.');
});

test('a rated battle that had ended since the backup is called off', async ({ visit, server }) => {
  const accounts = await twoAccounts(visit);
  for (const player of accounts) await player.press('Play ranked');
  const [first, second] = await engage(accounts);
  server.backUp();
  await second.confirm('Resign');
  await first.reaches('Victory');

  for (const player of accounts) player.expectOutage();
  await server.restore();
  for (const player of accounts) await player.reaches('Called off');
  await first.reads('It was interrupted on the server’s side.');
});

test('a shot that was acknowledged but never told, and then lost, can be fired again', async ({ visit }) => {
  const [anna] = await engage(await meet(visit, { preset: /^Classic/, untimed: true }));
  const wire = await Wire.tap(anna.page);
  await anna.page.locator('.armed').waitFor();
  wire.silence();
  await anna.square('A1').click();
  await expect.poll(() => wire.commands('fire')).toHaveLength(1);
  wire.push({ type: 'ok', id: wire.commands('fire')[0].id, seq: 5 });
  await wire.drop();
  await anna.shoot('B2');
});
