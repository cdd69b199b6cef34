import { expect, test } from './support/fixtures.js';
import { SHIP, engage, meet } from './support/visitor.js';

async function aim(player, weapon, at, squares) {
  await player.page.getByRole('button', { name: weapon }).click();
  await player.square(at).click();
  await expect(player.page.locator('.covered')).toHaveCount(squares);
}

async function launch(player, weapon, at, squares) {
  await aim(player, weapon, at, squares);
  await player.press('Fire');
  await expect(player.log).toContainText(`You fired the ${weapon.toLowerCase()} at ${at}`);
}

test('an invite link leads into an advanced battle that uses each weapon', async ({ visit }) => {
  const host = await visit('/setup/friend');
  await host.choose(/^Advanced/);
  await host.choose('None');
  await host.page.getByLabel('Shots', { exact: true }).selectOption('One shot');
  await host.choose(/^Me$/);
  await host.audit('rules');
  await host.press('Create the invitation');
  await host.reads('One shot a turn, hit or miss.');
  await host.audit('invitation');
  await host.press('Copy the link');
  await host.reads('Copied.');

  const friend = await visit(new URL(await host.page.evaluate(() => navigator.clipboard.readText())).hash.slice(1));
  await friend.reads('Fuel buys radar and weapons.');
  await friend.audit('join');
  await friend.press('Join the battle');

  await host.page.getByRole('button', { name: /^AA battery/ }).focus();
  for (let row = 0; row < 8; row++) await host.page.keyboard.press('ArrowUp');
  await expect(host.button('AA battery over rows 1 and 2')).toBeVisible();
  await host.audit('placement');
  await host.ready();
  await expect(host.page.locator('.seal code')).toHaveText(/^([0-9a-f]{8} ?){8}$/);
  await host.audit('sealed');
  await friend.ready();

  await host.reads('Opening the battle');
  await expect(host.page.getByRole('button', { name: 'Radar' })).toBeDisabled();
  const [hostWater, friendWater] = [await host.water(), await friend.water()];
  for (let turn = 0; turn < 11; turn++) {
    await host.shoot(friendWater.shift());
    await friend.shoot(hostWater.pop());
  }
  await launch(host, 'Atomic', 'E6', 25);
  await aim(friend, 'Radar', 'E5', 9);
  await friend.press('Sweep');
  await expect(friend.square('E5')).toHaveAttribute('aria-label', /radar counted \d/);
  await launch(friend, 'Torpedo', 'C4', 10);
  await launch(host, 'Bomber', 'I9', 5);
  await aim(friend, 'Airstrike', 'B2', 9);
  await friend.audit('advanced');
  await friend.press('Fire');
  await expect(friend.log).toContainText('the airstrike at B2: shot down');
  await expect(host.page.getByRole('button', { name: 'Atomic' })).toBeDisabled();
});

test('friends talk, are watched, resign, rematch and block', async ({ visit }) => {
  const [first, second] = await engage(await meet(visit));
  await first.press('Good luck');
  await second.reads('“Good luck”');
  await second.page.getByLabel('Mute the opponent').check();
  await first.press('Oops');
  await first.reads('You: “Oops”');
  await second.press('Thanks');
  await second.reads('You: “Thanks”');
  expect(await second.page.locator('.toasts').textContent()).not.toContain('Oops');

  const spectator = await visit(new URL(first.page.url()).hash.slice(1));
  await spectator.reaches(/is aiming/);
  const [target] = await second.ships();
  await first.shoot(target);
  await expect(spectator.log).toContainText(`at ${target}: hit`);
  await expect(spectator.page.getByRole('gridcell', { name: SHIP })).toHaveCount(0);
  await spectator.audit('watching');

  await second.press('Claim the win');
  await second.reads(/Try again in \d+ minutes/);
  await second.press('Report');
  await second.audit('dialog');
  await second.page.getByRole('dialog').getByRole('button', { name: 'Report' }).click();
  await second.reads('Your report has gone');
  await second.confirm('Resign');
  await first.reaches('Victory');
  await spectator.reaches(/wins$/);

  await first.press('Rematch');
  await second.press('Decline');
  await first.reads('The rematch is off.');
  await second.press('Rematch');
  await first.press('Accept the rematch');
  await second.reaches('Place your fleet');
  await first.reaches('Place your fleet');
  await first.confirm('Leave');
  await second.reaches('Called off');
  await second.audit('called-off');

  await second.page.goBack();
  await second.reaches('Defeat');
  await second.confirm('Block');
  await second.reads('is blocked.');
  await second.follow('Settings');
  await second.page.getByRole('button', { name: /^Unblock/ }).click();
  await second.reads('You have blocked nobody.');
});

test.describe('under the default rate limits', () => {
  test.use({ flags: '' });

  test('a player who talks too much is told to wait', async ({ visit }) => {
    const [talker] = await engage(await meet(visit));
    await expect(async () => {
      await talker.press('Oops');
      expect(await talker.page.locator('.toasts').textContent()).toMatch(/Try again in \d+ seconds?\./);
    }).toPass({ intervals: [0] });
  });
});
