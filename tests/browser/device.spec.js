import { PHONE, expect, test } from './support/fixtures.js';
import { engage, recordNotifications } from './support/visitor.js';

test('the browser finds the page installable', async ({ visit, server }) => {
  const { page } = await visit();
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.map(({ errorId }) => errorId).filter((id) => id !== 'in-incognito')).toEqual([]);
  const touchIcon = await page.locator('[rel=apple-touch-icon]').getAttribute('href');
  for (const { src, sizes } of [...JSON.parse(data).icons, { src: touchIcon, sizes: '180x180' }]) {
    const png = Buffer.from(await (await fetch(`${server.url}/${src}`)).arrayBuffer());
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }
});

test('a hidden tab notifies of a pairing and of a turn, if the player has asked for that', async ({ visit }) => {
  const permissions = ['notifications'];
  const [asker, other] = [await visit('/settings', { permissions }), await visit('/', { permissions })];
  const [shown, unasked] = [await recordNotifications(asker), await recordNotifications(other)];
  await asker.page.getByLabel('Notifications').check();
  await asker.page.evaluate(() => navigator.serviceWorker.ready);
  await asker.open('/setup/friend');
  await asker.choose(/^Quick/);
  await asker.choose('My friend');
  await asker.press('Create the invitation');
  await other.open(`/join/${await asker.page.locator('.code').textContent()}`);
  for (const player of [asker, other]) await player.setHidden(true);
  await other.press('Join the battle');
  await engage([asker, other]);
  const [[first, second], water] = [await asker.water(), await other.water()];
  await other.shoot(first);
  await expect.poll(() => shown.jsonValue()).toEqual(['Your opponent is here. Place your fleet.', 'Your turn']);

  const inView = await asker.secondTab(asker.route);
  await inView.shoot(water[0]);
  await other.shoot(second);
  await asker.shoot(water[1]);
  expect([(await shown.jsonValue()).length, await unasked.jsonValue()]).toEqual([2, []]);
});

test('a refusal to notify is explained, and turns the switch back', async ({ visit }) => {
  const player = await visit('/settings');
  await player.page.getByLabel('Notifications').click();
  await player.reads('The browser does not allow notifications');
  await expect(player.page.getByLabel('Notifications')).not.toBeChecked();
});

test('sound that iOS has interrupted resumes at the next touch', async ({ visit }) => {
  const player = await visit('/help', PHONE);
  const resumed = await player.page.evaluateHandle(() => {
    const calls = [];
    Object.defineProperty(BaseAudioContext.prototype, 'state', { get: () => 'interrupted' });
    AudioContext.prototype.resume = async () => void calls.push('resume');
    return calls;
  });
  await player.heading.tap();
  expect(await resumed.jsonValue()).toEqual(['resume']);
});

test('a few favourite layouts are kept for each fleet', async ({ visit }) => {
  const player = await visit('/', PHONE);
  const { page } = player;
  const layout = () => page.locator('.piece').evaluateAll((pieces) => pieces.map((piece) => piece.ariaLabel));
  const favourites = page.getByRole('button', { name: /^Use favourite layout/ });
  await player.press('Play the computer');
  await player.press('Save this layout');
  const first = await layout();
  for (let more = 0; more < 4; more++) {
    await player.press('Shuffle');
    await player.press('Save this layout');
  }
  await player.reads('You can save 4 layouts for each fleet.');
  await expect(favourites).toHaveCount(4);
  await player.audit('favourites');

  await player.confirm('Leave');
  await player.press('Rematch');
  await expect(player.button('Ready')).toBeEnabled();
  await favourites.first().tap();
  expect(await layout()).toEqual(first);
  await player.press('Forget this layout');
  await expect(favourites).toHaveCount(3);

  await player.confirm('Leave');
  await player.reaches('Called off');
  await player.open('/campaign');
  await player.press('Set sail');
  await expect(player.button('Save this layout')).toBeEnabled();
  await expect(favourites).toHaveCount(0);
});
