import { PHONE, expect, test } from './support/fixtures.js';
import { twoAccounts } from './support/visitor.js';

// The default flags would lift the cooldown.
test.use({ flags: '' });

const COOLDOWN = 'You will have to wait a little before you search again.';

async function pair(visit, options) {
  const players = await twoAccounts(visit, options);
  for (const player of players) await player.press('Play ranked');
  for (const player of players) await player.reaches('Place your fleet');
  return players;
}

test('a player whose opponent has gone counts down, leaves for free, and searches again', async ({ visit }) => {
  const [anna, boris] = await pair(visit, PHONE);
  const [panel, dialog] = [anna.page.locator('.no-show'), anna.page.getByRole('dialog')];
  await boris.page.goto('about:blank');
  await anna.reads('Boris is offline.');
  await anna.press('Leave');
  await expect(dialog).toContainText(`${COOLDOWN} Your opponent is offline: press Ready first`);
  await anna.press('Cancel');

  await anna.ready();
  await expect(panel).toContainText('Boris is offline.');
  await expect(panel).toBeInViewport();
  await anna.audit('no-show');
  await anna.press('Leave');
  await expect(dialog).toContainText('you can search again at once.');
  await expect(dialog).not.toContainText(COOLDOWN);
  await dialog.getByRole('button', { name: 'Leave' }).click();
  await anna.reaches('Called off');
  await anna.reads('Boris was not ready in time.');
  await anna.audit('no-show-result');
  const battle = anna.route;
  await anna.press('Search again');
  await anna.reaches('Looking for an opponent');
  await anna.reads('Ranked · Classic');

  await boris.open(battle);
  await boris.reads('You were not ready in time.');
});

test('the countdown follows the opponent as they go and return, and leaving early has its price', async ({ visit }) => {
  const [anna, boris] = await pair(visit);
  const [panel, dialog] = [anna.page.locator('.no-show'), anna.page.getByRole('dialog')];
  const LONG_WAIT = /Boris is not ready yet\.Leaving is free in (1[1-9]|[2-4]\d) seconds\./;
  await anna.ready();
  await expect(panel).toContainText(LONG_WAIT);
  await boris.page.goto('about:blank');
  await expect(panel).toContainText(/Boris is offline\.Leaving is free in (\d|10) seconds?\./);
  await boris.open('/');
  await expect(panel).toContainText(LONG_WAIT);

  await anna.press('Leave');
  await expect(dialog).toContainText(`${COOLDOWN} Leaving is free in`);
  await dialog.getByRole('button', { name: 'Leave' }).click();
  await anna.reads('A player left before the first shot.');
  await anna.press('New opponent');
  await anna.reads('so you must wait.');
});
