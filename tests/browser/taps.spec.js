import { PHONE, expect, test } from './support/fixtures.js';
import { crowd, seedRatings } from './support/ladder.js';
import { engage, meet, twoAccounts } from './support/visitor.js';
import { Wire } from './support/wire.js';

async function centreOf(control) {
  await control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** A finger lands on whatever is there, where Playwright's own tap would wait for the control to be ready. */
async function blindTap({ page }, control) {
  await page.touchscreen.tap(...(await centreOf(control)));
}

/** A visitor on a phone, whose page waits after each change of screen until the test lets time pass. */
async function hastyVisitor(visit, route) {
  const visitor = await visit(route, { ...PHONE, settling: true });
  await visitor.page.clock.install();
  const wire = await Wire.tap(visitor.page);
  return { visitor, wire };
}

async function startLocal(device, preset) {
  await device.choose(preset);
  await device.choose('Player 1');
  await device.press('Start the battle');
  await device.press('I am Player 1');
  await device.ready();
  await device.press('I am Player 2');
  await device.reaches('Player 2, place your fleet');
}

test('in pass-and-play no tap meant for one screen acts on the next', async ({ visit }) => {
  const { visitor: device, wire } = await hastyVisitor(visit, '/setup/local');
  const { page } = device;
  await startLocal(device, /^Boxed/);
  await device.ready();
  await device.press('I am Player 1');
  await device.square('E5').click({ trial: true });
  await device.pauseClock();
  await device.square('E5').tap();
  await device.reaches('Pass to Player 2');

  // Each late tap starts the wait again.
  for (let taps = 0; taps < 3; taps++) {
    await page.clock.runFor(1000);
    await blindTap(device, device.button('I am Player 2'));
  }
  await expect(device.heading).toHaveText('Pass to Player 2');
  await page.clock.runFor(1200);
  await blindTap(device, device.button('I am Player 2'));
  await device.reaches('Your turn, Player 2');

  await page.keyboard.press('Enter');
  await blindTap(device, device.square('C3'));
  await page.clock.runFor(400);
  await blindTap(device, device.square('D4'));
  await device.reaches('Pass to Player 1');
  expect(wire.commands('fire').map(({ shots }) => shots[0].at)).toEqual(['E5', 'D4']);
});

test('a double tap neither answers a dialog nor falls through one', async ({ visit }) => {
  const { visitor: player, wire } = await hastyVisitor(visit, '/');
  const { page } = player;
  await player.press('Play the computer');
  await player.ready();
  await player.square('A1').click({ trial: true });
  await player.pauseClock();
  await player.button('Resign').tap();
  await blindTap(player, page.getByRole('dialog').getByRole('button', { name: 'Resign' }));
  await page.clock.runFor(400);
  await blindTap(player, player.button('Cancel'));
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await blindTap(player, player.square('E5'));
  await page.clock.runFor(400);
  await player.shoot('A1');
  expect([wire.commands('resign').length, wire.commands('fire').length]).toEqual([0, 1]);
});

test('the curtain shows a running clock, tells of a time-out truly, and can be left', async ({ visit }) => {
  const device = await visit('/setup/local', { paced: true });
  const { page } = device;
  await page.clock.install();
  const wire = await Wire.tap(page);
  await startLocal(device, /^Salvo/);
  await device.ready();
  await device.reaches('Keep the device, Player 2');
  await expect(page.getByRole('timer')).toBeHidden();
  await wire.sever();
  await device.reads('Connection lost');
  await device.press('I am Player 2');
  await device.reads('The server cannot be reached.');
  wire.mend();
  await expect(page.getByText('Connection lost')).toBeHidden();
  expect(wire.commands('take_seat')).toEqual([]);
  await device.press('I am Player 2');
  await expect(page.getByRole('timer')).toBeVisible();
  await page.reload();
  await device.reaches('Pass to Player 2');
  await expect(page.getByRole('timer')).toHaveText(/^0:\d\d$/);
  await device.press('I am Player 2');
  await device.reaches('Your turn, Player 2');

  // The server's time-out is half a minute away, so the test sends what it would.
  await device.pauseClock();
  const { match, events } = wire.received.findLast(({ type }) => type === 'events');
  const { seq, time, next } = events.at(-1);
  const seats = [next.seats[0], { ...next.seats[1], step: 1, shots: 0, left: 0 }];
  const timedOut = { kind: 'timed_out', seq: seq + 1, time, seats: [1], next: { seats, deadline: null } };
  wire.push({ type: 'events', match, events: [timedOut] });
  await device.reads('Your time ran out.');
  await expect(page.getByText('locked in')).toHaveCount(0);

  await page.clock.resume();
  await page.reload();
  await device.confirm('Leave', 'Player 1 resigns');
  await device.reaches('Player 2 wins');
});

test('under Salvo the weapon that looks chosen is the one that is used', async ({ visit }) => {
  const player = await visit('/setup/computer');
  const { page } = player;
  const wire = await Wire.tap(page);
  await player.choose(/^Advanced/);
  await player.choose('None');
  await page.getByLabel('Shots', { exact: true }).selectOption('Salvo of three');
  await player.press('Start the battle');
  await player.ready();
  for (const row of [1, 2, 3, 4, 5]) {
    await player.volley(['A', 'B', 'C'].map((column) => column + row));
    await expect(player.square(`C${row}`)).toHaveAttribute('aria-label', /miss|hit|sunk|exploded/);
  }
  const weapon = (name) => page.getByRole('button', { name });
  await page.locator('.armed').waitFor();
  for (const at of ['F8', 'H8', 'J8']) await player.square(at).click();

  await weapon('Radar').click();
  await expect(player.button('Sweep')).toBeDisabled();
  await player.square('H3').click();
  await player.press('Sweep');
  await expect(player.square('H3')).toHaveAttribute('aria-label', /radar counted/);

  await weapon('Bomber').click();
  await expect(player.button('Fire')).toBeDisabled();
  await player.reads('Tap one of your targets to use this weapon there.');
  await player.square('H8').click();
  await player.press('Fire');
  await expect(player.log).toContainText('the bomber at H8');
  expect(wire.commands('fire')).toHaveLength(6);
});

test('where repeats are wasted, a double tap on a hit keeps the bonus shot', async ({ visit }) => {
  const host = await visit('/setup/friend');
  const wire = await Wire.tap(host.page);
  await host.choose(/^Quick/);
  await host.page.getByLabel('Waste repeated shots').check();
  await host.choose(/^Me$/);
  await host.page.reload();
  await expect(host.page.getByRole('radio', { name: /^Me$/ })).toBeChecked();
  await host.press('Create the invitation');
  await host.reads('You open.');
  const friend = await visit(`/join/${await host.page.locator('.code').textContent()}`);
  await friend.reads('Your friend opens.');
  await friend.press('Join the battle');
  await engage([host, friend]);

  const [first, second] = await friend.ships();
  await host.shoot(first);
  await host.square(first).click();
  await host.shoot(second);
  expect(wire.commands('fire').map(({ shots }) => shots[0].at)).toEqual([first, second]);
});

test('on a phone the grid holds still, picks outlast a reload, and F fires on a Russian keyboard', async ({
  visit,
}) => {
  const [anna, boris] = await meet(visit, {
    preset: /^Salvo/,
    untimed: true,
    ...PHONE,
    viewport: { width: 320, height: 640 },
  });
  const wire = await Wire.tap(boris.page);
  await engage([anna, boris]);
  const targets = ['A1', 'C3', 'E5', 'G7', 'I9'];
  const gridTop = () =>
    anna.page
      .locator('.sea')
      .first()
      .evaluate((sea) => sea.getBoundingClientRect().top + scrollY);
  const top = await gridTop();
  for (const at of targets) await anna.square(at).tap();
  await wire.sever();
  await anna.reads('offline');
  expect(await gridTop()).toBe(top);
  wire.mend();

  await anna.page.reload();
  await anna.reads('5 of 5 targets picked.');
  expect(await anna.squares('Enemy waters', /targeted/)).toEqual(targets);
  await anna.square('A1').dispatchEvent('keydown', { key: 'а', code: 'KeyF' });
  await anna.reads('Your salvo is locked in.');
  expect(await gridTop()).toBe(top);
  await boris.volley(await anna.squares('Your fleet', /carrier/));
  await anna.reads(/^Your carrier was sunk\./);
  expect(await gridTop()).toBe(top);
});

test('a phone shows that a battle is ranked, and signing out of it asks first', async ({ visit }) => {
  const players = await twoAccounts(visit, PHONE);
  const [anna] = players;
  for (const player of players) await player.press('Play ranked');
  await engage(players);
  await anna.reads('Ranked · Classic');
  await anna.follow('Anna');
  await anna.press('Sign out');
  await anna.reads('You are in a rated battle.');
  await anna.press('Return to the battle');
  await anna.reaches(/Your turn|is aiming/);
  await anna.follow('Anna');
  await anna.confirm('Sign out');
  await anna.reads('You are signed out.');
});

test('a double tap on Show more opens no profile', async ({ visit, server }) => {
  seedRatings(server, crowd(60));
  const { visitor } = await hastyVisitor(visit, '/leaderboards');
  await visitor.button('Show more').click({ trial: true });
  await visitor.pauseClock();
  await blindTap(visitor, visitor.button('Show more'));
  const arrival = visitor.page.getByRole('link', { name: 'Sailor51' });
  await blindTap(visitor, arrival);
  await visitor.page.clock.runFor(400);
  await blindTap(visitor, visitor.page.getByRole('link', { name: 'Sailor52' }));
  await visitor.reaches('Sailor52');
  await visitor.page.goBack();
  await visitor.reaches('Leaderboards');
});
