import { pointOf } from '../../crates/server/web/client/squares.js';
import { fightToTheEnd } from './support/admiral.js';
import { PHONE, expect, test } from './support/fixtures.js';

async function tabTo({ page }, control) {
  await control.waitFor();
  for (let presses = 0; presses < 60; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`Tab never reaches ${control}`);
}

async function steer({ page }, from, to) {
  const [dx, dy] = ['x', 'y'].map((axis) => pointOf(to)[axis] - pointOf(from)[axis]);
  const keys = [
    ...Array(Math.abs(dx)).fill(dx < 0 ? 'ArrowLeft' : 'ArrowRight'),
    ...Array(Math.abs(dy)).fill(dy < 0 ? 'ArrowUp' : 'ArrowDown'),
  ];
  for (const key of keys) await page.keyboard.press(key);
}

const placeOf = async (piece) => (await piece.getAttribute('aria-label')).match(/at (\w+), (\w+)/).slice(1);

test('a battle against the computer, by keyboard alone', async ({ visit }) => {
  const player = await visit('/setup/computer');
  const { page } = player;
  await tabTo(player, page.getByRole('radio', { name: /^Classic/ }));
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByRole('radio', { name: /^Quick/ })).toBeChecked();
  await tabTo(player, player.button('Start the battle'));
  await page.keyboard.press('Enter');

  const battleship = page.getByRole('button', { name: /^Battleship/ });
  await tabTo(player, battleship);
  const [at, dir] = await placeOf(battleship);
  await steer(player, at, 'A1');
  await page.keyboard.press('r');
  expect(await placeOf(battleship)).toEqual(['A1', dir === 'down' ? 'across' : 'down']);
  await page.keyboard.press('Enter');
  await steer(player, 'A1', at);
  expect(await placeOf(battleship)).toEqual([at, dir]);
  await tabTo(player, player.button('Ready'));
  await page.keyboard.press('Enter');

  await expect(player.square('A1')).toBeFocused();
  let cursor = 'A1';
  const pick = async (target) => {
    await steer(player, cursor, target);
    await page.keyboard.press('Enter');
    cursor = target;
  };
  expect(await fightToTheEnd(player, { pick })).toMatch(/Victory|Defeat/);
  await expect(player.heading).toBeFocused();
  await expect(page.locator('#announcements')).toContainText('sank the last ship');
  await tabTo(player, player.button('Rematch'));
  await page.keyboard.press('Enter');
  await player.reaches('Place your fleet');
});

/** Drags a piece by its first square with one finger. */
async function dragTo(page, piece, at) {
  const [sea, box] = [await page.locator('.sea').boundingBox(), await piece.boundingBox()];
  const side = sea.width / 10;
  const touch = await page.context().newCDPSession(page);
  const send = (type, ...touchPoints) => touch.send('Input.dispatchTouchEvent', { type, touchPoints });
  await send('touchStart', { x: box.x + side / 2, y: box.y + side / 2 });
  await send('touchMove', { x: sea.x + sea.width + side, y: sea.y });
  await send('touchMove', { x: sea.x + (pointOf(at).x + 0.5) * side, y: sea.y + (pointOf(at).y + 0.5) * side });
  await send('touchEnd');
  await expect(piece).toHaveAttribute('aria-label', new RegExp(`at ${at},`));
}

test('a fleet is placed by touch on a phone', async ({ visit }) => {
  const player = await visit('/setup/computer', { ...PHONE, paced: true });
  const { page } = player;
  await player.choose(/^Boxed/);
  for (const ships of ['Carriers', 'Cruisers']) await player.type(ships, '0');
  await player.button('Start the battle').tap();

  const [battleship, destroyer] = [page.locator('.piece').nth(0), page.locator('.piece').nth(1)];
  // First out of the battleship's way, wherever the shuffle put that.
  await dragTo(page, destroyer, pointOf((await placeOf(battleship))[0]).y < 4 ? 'H9' : 'H1');
  await dragTo(page, battleship, 'B2');
  await dragTo(page, destroyer, 'H8');
  const [, dir] = await placeOf(battleship);
  await battleship.tap();
  await expect(battleship).toHaveAttribute('aria-label', `Battleship at B2, ${dir === 'down' ? 'across' : 'down'}`);

  await dragTo(page, destroyer, 'B2');
  await player.reads('The battleship and the destroyer overlap.');
  await expect(player.button('Ready')).toBeDisabled();
  await player.audit('illegal-spot');
  await dragTo(page, destroyer, 'H8');
  await page.reload();
  await expect(destroyer).toHaveAttribute('aria-label', /^Destroyer at H8/);

  await player.button('Ready').tap();
  expect(await player.squares('Your fleet', /battleship/)).toEqual(
    dir === 'down' ? ['B2', 'C2', 'D2', 'E2'] : ['B2', 'B3', 'B4', 'B5'],
  );
  await player.square('E5').tap();
  await expect(player.log).toContainText(/Computer \(medium\) fired.*You fired at E5/);
});

test('a fleet is placed by mouse, and a sinking is named, marked and heard', async ({ visit }) => {
  const host = await visit('/setup/friend', { reducedMotion: 'no-preference' });
  const { page } = host;
  await host.choose(/^Russian 8/);
  for (const ships of ['Battleships', 'Destroyers']) await host.type(ships, '0');
  await host.type('Boats', '1');
  await host.choose('My friend');
  await host.press('Create the invitation');
  const friend = await visit(`/join/${await page.locator('.code').textContent()}`);
  await friend.press('Join the battle');

  const [cruiser, boat] = [page.locator('.piece').nth(0), page.locator('.piece').nth(1)];
  const drag = async (piece, at) => {
    const side = (await page.locator('.sea').boundingBox()).width / 8;
    const centreOf = ({ x, y }) => ({ x: (x + 0.5) * side, y: (y + 0.5) * side });
    await piece.hover({ position: centreOf({ x: 0, y: 0 }) });
    const [sea, to] = [await page.locator('.sea').boundingBox(), centreOf(pointOf(at))];
    await page.mouse.down();
    await page.mouse.move(sea.x - side, sea.y);
    await page.mouse.move(sea.x + to.x, sea.y + to.y);
    await page.mouse.up();
    await expect(piece).toHaveAttribute('aria-label', new RegExp(`at ${at},`));
  };
  await drag(boat, (await placeOf(cruiser))[0] === 'A1' ? 'H8' : 'A1');
  await drag(cruiser, 'B2');
  const [, dir] = await placeOf(cruiser);
  await cruiser.click({ button: 'right' });
  expect(await placeOf(cruiser)).toEqual(['B2', dir === 'down' ? 'across' : 'down']);
  await drag(boat, 'A1');
  await host.reads('The cruiser and the boat touch.');
  await host.press('Shuffle');
  await expect(page.locator('.problem')).toBeEmpty();
  await host.ready();
  await friend.ready();

  const sounds = await friend.page.evaluateHandle(() => {
    const heard = [];
    AudioBufferSourceNode.prototype.start = () => heard.push('shot');
    AudioBufferSourceNode.prototype.stop = () => {};
    return heard;
  });
  const [[target], [next]] = [await host.squares('Your fleet', /boat/), await host.squares('Your fleet', /cruiser/)];
  await friend.shoot(target);
  await expect(host.log).toContainText(`at ${target}: boat sunk`);
  await expect(host.page.locator('.own .roster li')).toHaveText(['Cruiser, afloat', 'Boat, sunk']);
  expect((await friend.squares('Enemy waters', /marked as water/)).length).toBeGreaterThanOrEqual(3);
  const motionOf = (visitor) =>
    visitor.page.locator('.sunk .shock').evaluate((shock) => getComputedStyle(shock).animationName);
  expect([await motionOf(host), await motionOf(friend)]).toEqual(['shock', 'none']);
  await friend.press('Sound');
  await friend.shoot(next);
  expect(await sounds.jsonValue()).toEqual(['shot']);
});
