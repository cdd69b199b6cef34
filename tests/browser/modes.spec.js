import { shipsBySquare } from '../../crates/server/web/client/layout.js';
import { allPoints, squareOf } from '../../crates/server/web/client/squares.js';
import { fightToTheEnd } from './support/admiral.js';
import { expect, test } from './support/fixtures.js';
import { SHIP } from './support/visitor.js';

const LENGTHS = { Destroyer: 2, Cruiser: 3, Battleship: 4, Carrier: 5 };

/** Checks that the hand-over screen holds nothing of either fleet, then takes the device. */
async function takeDevice(device, name, request = 'Pass to') {
  await device.reaches(`${request} ${name}`);
  await expect(device.page.locator('.ship, .target, [data-at]')).toHaveCount(0);
  expect(await device.page.content()).not.toMatch(/(across|down)["<]/);
  await device.press(`I am ${name}`);
}

/** @returns a square where the second player has no ship */
async function placeBoth(device) {
  await takeDevice(device, 'Player 1');
  // A key that moves a ship has its place announced, which must not outlast the turn.
  const ship = device.page.locator('.piece').first();
  const keys = /at A\d/.test(await ship.getAttribute('aria-label')) ? ['ArrowLeft'] : ['ArrowLeft', 'ArrowRight'];
  for (const key of keys) await ship.press(key);
  await device.ready();
  await takeDevice(device, 'Player 2');
  await expect(device.button('Ready')).toBeEnabled();
  const labels = await device.page.locator('.piece').evaluateAll((pieces) => pieces.map((piece) => piece.ariaLabel));
  await device.ready();
  const ships = labels
    .map((label) => label.match(/(\w+) at (\w+), (\w+)/))
    .map(([, name, at, dir]) => ({ at, dir, len: LENGTHS[name] }));
  return allPoints(7)
    .map((point) => squareOf(point))
    .find((at) => !shipsBySquare(ships).has(at));
}

async function startLocal(visit, preset, options) {
  const device = await visit('/setup/local', options);
  await device.choose(preset);
  await device.choose('Player 1');
  await device.press('Start the battle');
  return device;
}

test('a pass-and-play round keeps the other fleet out of the document, and keeps score', async ({ visit }) => {
  const device = await startLocal(visit, /^Quick/, { paced: true });
  const water = await placeBoth(device);
  const score = device.page.locator('.score dd');
  await takeDevice(device, 'Player 1');
  await expect(device.page.locator('.sea .ship')).toHaveCount(4);
  expect(await device.squares('Enemy waters', SHIP)).toEqual([]);
  const firstShips = await device.ships();
  await device.square(water).click();
  await device.reaches('Pass to Player 2');
  await device.audit('hand-over');
  await device.page.reload();
  await takeDevice(device, 'Player 2');
  await expect(device.page.locator('.sea .ship')).toHaveCount(4);
  expect(await device.squares('Enemy waters', SHIP)).toEqual([]);
  for (const at of firstShips.slice(1)) await device.shoot(at);
  await device.square(firstShips[0]).click();
  await device.reaches('Player 2 wins');
  await expect(score).toHaveText(['0', '1']);
  await device.audit('round-over');

  await device.press('Next round');
  await placeBoth(device);
  await device.reaches('Keep the device, Player 2');
  await device.page.reload();
  await expect(score).toHaveText(['0', '1']);
});

test('timed pass-and-play Salvo hides locked shots until the round resolves', async ({ visit }) => {
  const device = await startLocal(visit, /^Salvo/);
  await placeBoth(device);
  await takeDevice(device, 'Player 2', 'Keep the device,');
  await expect(device.page.getByRole('timer')).toBeVisible();
  const secondShips = await device.ships();
  await device.volley(['A1', 'C3', 'E5', 'G7', 'I9']);
  await takeDevice(device, 'Player 1');
  await device.reaches('Your turn, Player 1');
  expect(await device.squares('Your fleet', /targeted|hit|miss/)).toEqual([]);
  await expect(device.page.locator('.target')).toHaveCount(0);
  await device.volley(secondShips.slice(0, 5));
  await takeDevice(device, 'Player 1', 'Keep the device,');
  expect(await device.squares('Your fleet', /hit|miss/)).toEqual(['A1', 'C3', 'E5', 'G7', 'I9']);
  expect(await device.squares('Enemy waters', /hit|sunk/)).toHaveLength(5);
});

test('winning a campaign stage opens the next', async ({ visit }) => {
  const player = await visit('/campaign');
  await expect(player.button('Set sail')).toHaveCount(1);
  await player.press('Set sail');
  await player.ready();
  while ((await fightToTheEnd(player)) !== 'Victory') {
    await player.press('Try again');
    await player.ready();
  }
  await expect(player.page.getByRole('button', { name: /^Next: / })).toBeVisible();
  await player.follow('Campaign map');
  await expect(player.page.locator('.voyage .eyebrow')).toHaveText([/won$/, /open$/, /locked$/, /locked$/, /locked$/]);
  await player.audit('campaign');
});
