import { PHONE, expect, test } from './support/fixtures.js';
import { challenge, engage, newAccount, twoAccounts } from './support/visitor.js';
import { Wire } from './support/wire.js';

const NOT_AVAILABLE = 'This player is not available for a battle right now.';

test('a challenge from a profile reaches the player on any screen, and ends their search', async ({ visit }) => {
  const [anna, boris] = await twoAccounts(visit, PHONE);
  await boris.press('Find an opponent');
  await boris.reaches('Looking for an opponent');
  await boris.follow('How to play');
  await anna.follow('Find somebody by name');
  await anna.type('Find a player by name', 'bo');
  await anna.follow('Boris');
  await anna.press('Follow');
  await expect(anna.button('Unfollow')).toBeVisible();
  await anna.page.goBack();
  await expect(anna.page.locator('.rows li')).toHaveText([/^Borisonline/]);
  await anna.follow('Profile');

  await anna.follow('Challenge');
  await anna.choose(/^Quick/);
  await anna.press('Send the challenge');
  await boris.reads('Anna challenges you');
  await anna.press('Withdraw');
  await boris.reads('The challenge from Anna is no longer open.');
  await anna.follow('Challenge');
  await anna.press('Send the challenge');
  await boris.reads('7×7, 4 ships');
  await boris.audit('challenged');
  await boris.page.reload();
  await boris.press('Accept');
  await anna.reads('Boris accepted your challenge.');
  await engage([anna, boris]);
  await expect(boris.page.locator('.banner:not(:empty)')).toHaveCount(0);
  await anna.confirm('Resign');
  await boris.follow('Back to where you were');
  await boris.reaches('How to play');
});

test('many challenges share one banner, and a double tap declines only one', async ({ visit }) => {
  const anna = await newAccount(visit, 'Anna', { ...PHONE, settling: true });
  const guests = [await visit(), await visit()];
  for (const guest of guests) await challenge(guest, 'Anna');
  await anna.reads('1 more');
  await expect(anna.button('Decline')).toHaveCount(1);

  await anna.page.clock.install();
  await anna.page.reload();
  await anna.reads('1 more');
  await anna.button('Decline').click({ trial: true });
  await anna.pauseClock();
  const { x, y } = await anna.button('Decline').boundingBox();
  await anna.page.touchscreen.tap(x + 20, y + 20);
  await guests[0].reads('Anna declined your challenge.');
  await expect(anna.page.getByText('1 more')).toBeHidden();
  const next = await anna.button('Decline').boundingBox();
  await anna.page.touchscreen.tap(next.x + 20, next.y + 20);
  await anna.page.clock.resume();
  await anna.press('Accept');
  await guests[1].reaches('Place your fleet');
});

test('a player chooses who may challenge them, and nobody is told of a block', async ({ visit }) => {
  const [anna, boris] = await twoAccounts(visit);
  const guest = await visit('/setup/challenge/Anna');
  await anna.follow('Settings');
  await Promise.all([
    anna.page.waitForResponse((response) => response.request().method() === 'PUT'),
    anna.page.getByLabel('Who may challenge you').selectOption('Players with an account'),
  ]);
  await guest.press('Send the challenge');
  await guest.reads('This player takes challenges only from accounts.');

  await challenge(boris, 'Anna');
  await anna.open('/player/Boris');
  await anna.confirm('Block');
  await boris.reads(/^(Your challenge to Anna is no longer open|Anna declined your challenge)\.$/);
  await boris.follow('Challenge');
  await boris.press('Send the challenge');
  await boris.reads(NOT_AVAILABLE);
  await anna.follow('Challenge');
  await anna.press('Send the challenge');
  await anna.reads('You have blocked this player.');
});

test('a challenge that closed while the link was down is forgotten', async ({ visit }) => {
  const [anna, boris] = await twoAccounts(visit);
  const wire = await Wire.tap(anna.page);
  await challenge(boris, 'Anna');
  await anna.reads('Boris challenges you');
  await wire.sever();
  await boris.press('Withdraw');
  await boris.reads('is no longer open');
  wire.mend();
  await expect(anna.button('Accept')).toBeHidden();
});
