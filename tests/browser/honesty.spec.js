import { PHONE, expect, test } from './support/fixtures.js';
import { PASSWORD, engage, meet, twoAccounts } from './support/visitor.js';

test.describe('past the cap on rated meetings', () => {
  test.use({ flags: '--config one-meeting.toml' });

  test('the battle says that it is unrated, and New opponent searches for a rated one', async ({ visit }) => {
    const players = await twoAccounts(visit);
    const [anna, boris] = players;
    for (const player of players) await player.press('Play ranked');
    await engage(players);
    await boris.confirm('Resign');
    for (const player of players) await player.press('New opponent');
    await anna.reads('Unrated · Classic');
    await anna.reads('all the rated meetings that a day allows');
    await engage(players);
    await boris.confirm('Resign');
    await anna.reaches('Victory');
    await anna.reads('all the rated meetings that a day allows');
    await anna.press('New opponent');
    await anna.reaches('Looking for an opponent');
    await anna.reads('Ranked · Classic');

    await anna.open('/player/Anna');
    await expect(anna.page.locator('tbody tr')).toHaveText([/Unrated · Classic/, /Ranked · Classic/]);
    await anna.open('/events');
    await anna.reads('Opponents at one network address can give you at most 3 points a week.');
  });
});

test('a refusal stands beside its cause, in view', async ({ visit }) => {
  const player = await visit('/setup/computer', PHONE);
  const { page } = player;
  player.expectError(/status of 400/);
  await player.choose(/^Russian 12/);
  await player.choose(/^7$/);
  await player.press('Start the battle');
  const problem = page.locator('.fleet-counts + .problem');
  await expect(problem).toHaveText(/^This fleet does not fit\./);
  await expect(problem).toBeInViewport({ ratio: 1 });
  await player.type('Boats', '15');
  await player.press('Start the battle');
  await expect(problem).toHaveText('A fleet has 1 to 15 ships.');

  await player.open('/register');
  await player.register('An na');
  await expect(page.locator('.field:has([name=name]) + .problem')).toHaveText(/so “ ” cannot be there/);
  await player.type('Name', 'Anna');
  await player.type('Password', 'short');
  await player.press('Create the account');
  await expect(page.locator('.field:has([name=password]) + .problem')).toHaveText(
    'A password has 8 to 256 characters.',
  );
});

test('a mistyped code can be retyped, and a link survives the end of a sentence', async ({ visit }) => {
  const host = await visit();
  await host.press('Invite a friend');
  await host.reads('A coin toss decides who opens.');
  const link = await host.page.getByLabel('Invitation link').inputValue();
  const friend = await visit();
  friend.expectError(/status of 404/);
  for (const ending of ['.', '/', ').', '/.', '»']) {
    await friend.page.goto('about:blank');
    await friend.page.goto(link + ending);
    await friend.reaches(/challenges you$/);
  }

  await friend.open('/');
  await friend.type('Invitation code', 'ZZZZZ');
  await friend.press('Join');
  await friend.reads('No invitation or tournament has this code.');
  await expect(friend.page.getByLabel('Invitation code')).toHaveValue('ZZZZZ');
  await friend.type('Invitation code', ` ${link}/ `);
  await friend.press('Join');
  await friend.reaches(/challenges you$/);
});

test('Block turns into Unblock, and the blocked player is not told', async ({ visit }) => {
  const [blocker, blocked] = await engage(await meet(visit));
  await blocker.confirm('Block');
  await expect(blocker.button('Unblock')).toBeVisible();
  await blocker.confirm('Resign');
  await blocker.press('Rematch');
  await blocker.reads('You have blocked this player.');
  await blocked.press('Rematch');
  await blocked.reads('Your opponent is not available for a rematch.');

  const result = blocker.route;
  await blocker.open('/');
  await blocker.press('Invite a friend');
  await blocked.open(`/join/${await blocker.page.locator('.code').textContent()}`);
  await blocked.press('Join the battle');
  await blocked.reads('This player is not available');
  expect(await blocked.page.locator('body').innerText()).not.toMatch(/block/i);

  await blocker.open(result);
  await blocker.press('Unblock');
  await expect(blocker.button('Block')).toBeVisible();
  await blocked.press('Join the battle');
  await blocked.reaches('Place your fleet');
});

test('a deleted opponent offers nothing', async ({ visit }) => {
  const players = await twoAccounts(visit);
  const [anna, boris] = players;
  for (const player of players) await player.press('Find an opponent');
  await engage(players);
  await boris.confirm('Resign');
  await boris.follow('Boris');
  await boris.page.getByText('Delete the account').click();
  await boris.type('Your password', PASSWORD);
  await boris.confirm('Delete it', 'Delete');
  await boris.reads('The account is deleted.');

  await anna.press('Rematch');
  await anna.reads('Your opponent is not available for a rematch.');
  await anna.page.reload();
  await anna.reads('Deleted player resigned.');
  await expect(anna.page.locator('main').getByRole('button')).toHaveText(['New opponent', 'Copy a link to watch']);
});

test('How to play covers the modes and the ratings', async ({ visit }) => {
  const reader = await visit('/help');
  for (const mode of ['Ranked', 'Casual', 'Daily Challenge', 'Campaign', 'Weekly event', 'Pass-and-play']) {
    await expect(reader.page.locator('.legend b').getByText(`${mode}.`, { exact: true })).toBeVisible();
  }
  await reader.reads('Each ranked game has its own rating');
});
