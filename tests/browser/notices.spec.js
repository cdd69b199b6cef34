import { PHONE, expect, test } from './support/fixtures.js';
import { newAccount } from './support/visitor.js';

const HOME = /Hide your fleet/;

test('a warning and a new name are told until they are dismissed, together', async ({ visit, server }) => {
  const anna = await newAccount(visit, 'Anna', PHONE);
  await anna.press('Not now');
  await anna.follow('Anna');
  await anna.reaches('Anna');
  server.admin('warn', 'Anna', '--reason', 'No <b>stalling</b>');
  await anna.reads('No <b>stalling</b>');
  server.admin('rename', 'Anna', 'Annie');
  server.admin('rename', 'Annie', 'Hannah');
  await anna.reaches('Hannah');
  await anna.audit('warned');

  await anna.page.reload();
  await anna.reads('You now sign in as Hannah.');
  await anna.reads('A moderator has warned you:');
  await expect(anna.page.locator('header')).not.toContainText('Annie');
  await anna.press('Dismiss');
  await expect(anna.page.locator('.banner:not(:empty)')).toHaveCount(0);

  // Another device has only the server's word for what was dismissed.
  server.admin('warn', 'Hannah', '--reason', 'Last warning');
  const elsewhere = await visit('/account');
  await elsewhere.signIn('Hannah');
  await expect(elsewhere.page.locator('.banner:not(:empty) p')).toHaveText([/warned you/, 'Last warning']);
});

test('a banned account is told why and until when, in its page and at sign-in', async ({ visit, server }) => {
  const anna = await newAccount(visit, 'Anna', PHONE);
  anna.expectError(/status of 40[34]/);
  await anna.press('Play the computer');
  await anna.reaches('Place your fleet');
  server.admin('ban', 'Anna', '--reason', 'Boosting', '--for', '7d');
  await anna.reaches('You are banned');
  await anna.reads('The reason: Boosting');
  await anna.reads('The ban ends on');
  await anna.audit('banned');

  await anna.confirm('Sign out');
  await anna.reaches(HOME);
  await anna.open('/player/Anna');
  await anna.reads('There is no such player.');
  await anna.follow('Sign in');
  await anna.signIn('Anna');
  await expect(anna.page.locator('.problem')).toHaveText(/banned\. The ban ends on .* The reason: Boosting$/);
});

test('a banned guest does not become another, and plays on once the ban is lifted', async ({ visit, server }) => {
  const guest = await visit();
  guest.expectError(/status of 403/);
  const enlisted = guest.page.waitForResponse('**/guests');
  await guest.press('Invite a friend');
  const { player, token } = await (await enlisted).json();
  await guest.reaches(/invitation/);
  server.admin('ban', player.name, '--reason', 'Spam');
  await guest.reads('The ban has no end date.');
  const tab = await guest.secondTab('/');
  await tab.reaches('You are banned');
  await tab.press('Check again');
  await tab.reads('The ban still stands.');

  server.admin('unban', player.name);
  await tab.press('Check again');
  await tab.reaches(HOME);
  expect(await tab.token()).toBe(token);
});

test('an announcement reaches every page, and stays dismissed until there is another', async ({ visit, server }) => {
  const anna = await newAccount(visit, 'Anna', PHONE);
  server.admin('announce', 'Finals on <Friday>');
  await anna.reads('Finals on <Friday>');
  const stranger = await visit('/help');
  await stranger.reads('Finals on <Friday>');
  await anna.audit('announcement');

  const tab = await anna.secondTab('/');
  await tab.press('Dismiss the announcement');
  for (const { page } of [anna, tab]) await expect(page.getByText('Finals')).toHaveCount(0);
  server.admin('announce', 'Finals on Saturday');
  await anna.reads('Finals on Saturday');
  server.admin('announce', '--withdraw');
  await expect(anna.page.getByText('Finals')).toHaveCount(0);

  // The stranger had no socket to hear that on, and a welcome tells only what is set.
  await stranger.follow('Deepsix');
  await stranger.press('Play the computer');
  await expect(stranger.page.getByText('Finals')).toHaveCount(0);
});

test('a pause is shown on every screen, and refuses a new battle in words', async ({ visit, server }) => {
  const PAUSED = 'Those under way go on.';
  const [anna, stranger] = [await newAccount(visit, 'Anna'), await visit('/help')];
  await stranger.reaches('How to play');
  server.admin('pause');
  await anna.reads(PAUSED);
  await stranger.setHidden(false);
  await stranger.reads(PAUSED);
  await anna.press('Play the computer');
  await anna.reads('New battles are paused for now. Try again later.');
  server.admin('resume');
  await expect(anna.page.getByText(PAUSED)).toHaveCount(0);
  await anna.press('Play the computer');
  await anna.reaches('Place your fleet');
});
