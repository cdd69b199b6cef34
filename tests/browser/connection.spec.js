import { expect, test } from './support/fixtures.js';
import { PASSWORD, engage, meet } from './support/visitor.js';
import { Wire } from './support/wire.js';

const LOST = 'Connection lost. Reconnecting…';
const TARGETS = ['A1', 'C3', 'E5', 'G7', 'I9'];

/** Gives the page a clock that moves only when the test moves it. */
async function stopClock(visitor) {
  const { page } = visitor;
  await page.clock.install();
  const wire = await Wire.tap(page);
  await page.locator('.sea [role=grid]').first().waitFor();
  await visitor.pauseClock();
  return wire;
}

for (const [failure, lost, stepsSent] of [
  ['silence', 'salvo', [0, 0]],
  ['loseReplies', 'reply to a salvo', [0]],
]) {
  test(`a ${lost} that a dead link swallows in a timed move costs nothing`, async ({ visit }) => {
    const [anna, boris] = await meet(visit, { preset: /^Salvo/ });
    await engage([anna, boris]);
    const wire = await stopClock(anna);
    wire[failure]();
    wire.refuse();
    await anna.volley(TARGETS);
    await anna.page.clock.runFor(3000);
    await anna.reads(LOST);
    wire.mend();
    await anna.page.clock.resume();
    await anna.reads('Your salvo is locked in.');
    await boris.volley(TARGETS);
    await expect(anna.square('I9')).toHaveAttribute('aria-label', /miss|hit|sunk/);
    expect(await boris.squares('Your fleet', /miss|hit|sunk/)).toEqual(TARGETS);
    expect(wire.commands('fire').map(({ step }) => step)).toEqual(stepsSent);
    await expect(anna.page.locator('.toast')).toHaveCount(0);
  });
}

test('a link that dies while the opponent aims is noticed within 6 seconds', async ({ visit }) => {
  const [anna, boris] = await engage(await meet(visit, { preset: /^Classic/ }));
  const wire = await stopClock(boris);
  const [water] = await boris.water();
  wire.silence();
  wire.refuse();
  await anna.shoot(water);
  await boris.page.clock.runFor(6000);
  await boris.reads(LOST);
  wire.mend();
  await boris.page.clock.resume();
  await boris.reaches('Your turn');
});

test('a dead link is noticed at once when the network or the tab comes back', async ({ visit }) => {
  const [anna] = await engage(await meet(visit));
  const wire = await stopClock(anna);
  const { page } = anna;
  for (const wake of [() => page.evaluate(() => dispatchEvent(new Event('online'))), () => anna.setHidden(false)]) {
    wire.silence();
    await wake();
    await page.clock.runFor(1000);
    await anna.reads(LOST);
    await page.clock.runFor(400);
    await expect(page.getByText(LOST)).toBeHidden();
  }
});

test('while the server is down the page asks over HTTP, and opens no socket after its first', async ({
  visit,
  server,
}) => {
  const player = await visit();
  player.expectOutage();
  await player.press('Play the computer');
  await player.ready();
  await player.reaches('Your turn');
  let sockets = 0;
  player.page.on('websocket', () => sockets++);
  await server.stop();
  await player.square('A1').click();
  for (let probes = 0; probes < 2; probes++) await player.page.waitForRequest(/readyz$/);
  expect(sockets).toBe(1);
  await server.start();
  await expect(player.square('A1')).toHaveAttribute('aria-label', /miss|hit/);
});

test('a lost answer to starting a battle starts only one, and opens it', async ({ visit }) => {
  const player = await visit();
  const wire = await Wire.tap(player.page);
  await player.press('Invite a friend');
  await player.press('Cancel');
  await player.reaches(/Hide your fleet/);
  wire.loseReplies();
  await player.press('Invite a friend');
  await expect.poll(() => wire.commands('room_create').length).toBe(2);
  await wire.drop();
  await player.reaches('Your invitation is ready');
  await expect(player.page.locator('.toast')).toHaveCount(0);
});

test('a search goes on through a reload and a blip on any screen', async ({ visit }) => {
  const seeker = await visit();
  await seeker.press('Find an opponent');
  await seeker.reaches('Looking for an opponent');
  await seeker.follow('How to play');
  const wire = await Wire.tap(seeker.page);
  await seeker.reads('You are looking for an opponent.');
  await wire.sever();
  await seeker.reads(LOST);
  const joins = wire.commands('queue_join').length;
  wire.mend();
  await expect.poll(() => wire.commands('queue_join').length).toBe(joins + 1);

  const rival = await visit();
  await rival.press('Find an opponent');
  for (const player of [seeker, rival]) await player.reaches('Place your fleet');
});

test('a search that is cancelled with no connection stays cancelled', async ({ visit }) => {
  const seeker = await visit();
  const wire = await Wire.tap(seeker.page);
  await seeker.press('Find an opponent');
  await seeker.reaches('Looking for an opponent');
  wire.silence();
  await seeker.press('Cancel');
  await seeker.setHidden(false);
  await seeker.reaches(/Hide your fleet/);
  await seeker.press('Play the computer');
  await seeker.reaches('Place your fleet');
  expect(wire.commands('queue_join')).toHaveLength(1);
});

test('a search that the page has slept on for long is not taken up, and the player is told', async ({ visit }) => {
  const seeker = await visit();
  await seeker.page.clock.install();
  const wire = await Wire.tap(seeker.page);
  await seeker.press('Find an opponent');
  await seeker.reaches('Looking for an opponent');
  await wire.sever();
  await seeker.reads(LOST);
  await seeker.page.clock.fastForward('01:00:00');
  wire.mend();
  await seeker.reads('Your search for an opponent has ended.');
  expect(wire.commands('queue_join')).toHaveLength(1);
});

for (const who of ['guest', 'newcomer']) {
  test(`a ${who} whose answer to registering is lost has an account all the same`, async ({ visit }) => {
    const player = await visit();
    player.expectError(/net::ERR_FAILED/);
    if (who === 'guest') {
      await player.press('Invite a friend');
      await player.press('Cancel');
      await player.reaches(/Hide your fleet/);
    }
    await player.page.route('**/api/v1/accounts', (route) => route.fetch().then(() => route.abort()));
    await player.open('/register');
    await player.register('Anna');
    await player.press('Play ranked');
    await player.reaches('Looking for an opponent');
    await player.reads('Anna');
  });
}

test('a second try at registering does not pass another password off as the right one', async ({ visit }) => {
  const player = await visit();
  const { page } = player;
  player.expectError(/net::ERR_FAILED|status of 40[19]/);
  await player.press('Invite a friend');
  await player.press('Cancel');
  await player.reaches(/Hide your fleet/);
  await page.route('**/api/v1/accounts', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.route('**/api/v1/tokens', (route) => route.abort(), { times: 1 });
  await player.open('/register');
  await player.register('Anna');
  await player.reads('The server cannot be reached.');
  await player.type('Password', 'another password');
  await player.press('Create the account');
  await player.reads('Your account Anna exists already.');

  await player.follow('Anna');
  await page.route('**/api/v1/me/password', (route) => route.fetch().then(() => route.abort()));
  await page.getByText('Change the password').click();
  await player.type('Current password', PASSWORD);
  await player.type('New password', 'another password');
  await player.press('Change it');
  await player.reads('Your password is changed');
});

test('a search that one tab cancels is not taken up by another that was cut off', async ({ visit }) => {
  const asleep = await visit();
  const wire = await Wire.tap(asleep.page);
  await asleep.press('Find an opponent');
  const awake = await asleep.secondTab('/waiting');
  await awake.reaches('Looking for an opponent');
  await wire.sever();
  await awake.press('Cancel');
  await awake.reaches(/Hide your fleet/);
  wire.mend();
  await asleep.follow('Back to port');
  await asleep.press('Play the computer');
  await asleep.reaches('Place your fleet');
  expect(wire.commands('queue_join')).toHaveLength(1);
});

test('a fleet cannot be moved while its Ready waits for the link', async ({ visit }) => {
  const player = await visit();
  const wire = await Wire.tap(player.page);
  await player.press('Play the computer');
  await expect(player.button('Ready')).toBeEnabled();
  await wire.sever();
  await player.ready();
  await expect(player.page.locator('[inert] .piece')).toHaveCount(5);
  wire.mend();
  await player.reaches('Your turn');
});

test('the settings open and work with no server', async ({ visit, server }) => {
  const player = await visit();
  player.expectOutage();
  await player.press('Invite a friend');
  await player.reaches('Your invitation is ready');
  await server.stop();
  await player.follow('Settings');
  await player.choose('Dark');
  await expect(player.page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await player.reads('The server cannot be reached.');
  await server.start();
  await player.press('Try again');
  await player.reads('You have blocked nobody.');
});

test("a second tab keeps the first one's settings, and follows them", async ({ visit }) => {
  const first = await visit('/settings');
  const second = await first.secondTab('/');
  await second.reaches(/Hide your fleet/);
  await first.choose('Dark');
  await expect(second.page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await second.tick('Salvo');
  await second.press('Sound');
  await expect(first.page.getByLabel('Sounds')).not.toBeChecked();
  await first.page.reload();
  await expect(first.page.getByRole('radio', { name: 'Dark' })).toBeChecked();
  await expect(first.page.getByLabel('Sounds')).not.toBeChecked();
  await first.open('/');
  await expect(first.page.getByRole('checkbox', { name: 'Salvo' })).toBeChecked();
  await second.tick('Advanced');
  await expect(first.page.getByRole('checkbox', { name: 'Advanced' })).toBeChecked();
});

test('a battle that ended while the player was away is mentioned until they have seen it', async ({ visit }) => {
  const [away, other] = await engage(await meet(visit));
  const hidden = await away.secondTab(away.route);
  await hidden.setHidden(true);
  await away.page.goto('about:blank');
  await other.confirm('Resign');
  await hidden.reaches('Victory');
  await away.open('/');
  await away.reads('A battle ended while you were away.');
  await away.follow('See the result');
  await away.reaches('Victory');
  for (const player of [away, other]) {
    await player.open('/account');
    await player.page.reload();
    await player.reads('You are playing as');
    await expect(player.page.getByText('while you were away')).toHaveCount(0);
  }
});

test('a rematch finds the opponent on any screen, and is linked for spectators and from the old result', async ({
  visit,
}) => {
  const [anna, boris] = await engage(await meet(visit));
  const firstBattle = anna.route;
  const spectator = await visit(firstBattle);
  await spectator.reaches(/is aiming/);
  await boris.confirm('Resign');
  await boris.follow('Leaderboards');
  await anna.press('Rematch');
  await boris.reads('A rematch is on offer.');
  await boris.follow('See the offer');
  await boris.press('Accept the rematch');
  await anna.reads('This battle is unrated, as every rematch is.');

  await spectator.follow('Watch the rematch');
  await spectator.reaches('The fleets are taking position');
  expect(spectator.route).toBe(anna.route);
  await anna.confirm('Leave');
  await anna.reaches('Called off');

  await anna.open(firstBattle);
  await anna.page.reload();
  await anna.reads('A rematch followed this battle.');
  await expect(anna.button('Rematch')).toBeHidden();
  await anna.follow('Go to the rematch');
  await anna.reaches('Called off');
});
