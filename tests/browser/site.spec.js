import { expect, test } from './support/fixtures.js';
import { PASSWORD } from './support/visitor.js';

test('the front page, help and settings work without an account', async ({ visit }) => {
  const visitor = await visit();
  const { page } = visitor;
  await visitor.reaches(/Hide your fleet/);
  await visitor.audit('home');
  await visitor.follow('How to play');
  await visitor.reaches('How to play');
  await visitor.audit('help');
  await visitor.follow('Settings');
  await page.getByLabel('Russian column letters').check();
  await visitor.audit('settings');
  await visitor.choose('Dark');
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await page.goBack();
  await visitor.reaches('How to play');

  await visitor.follow('Deepsix');
  await visitor.press('Play the computer');
  await visitor.ready();
  await expect(visitor.square('C3')).toHaveAttribute('aria-label', 'В3, open');

  await visitor.confirm('Resign');
  await visitor.reaches('Defeat');
  await visitor.follow('Sign in');
  await visitor.follow('Your battles');
  await expect(page.locator('tbody tr')).toHaveText(/^LostComputer \(medium\)Against the computer/);
});

test('an account is made, changes its password, signs out and in, and is deleted', async ({ visit }) => {
  const visitor = await visit('/register');
  visitor.expectError(/status of 40[019]/);
  await visitor.register('<b>');
  await expect(visitor.page.locator('.problem')).toContainText(/name/i);
  await visitor.audit('register');
  await visitor.register('Moderator');
  await visitor.reads('This name is taken or reserved, or looks too much like one that is.');
  await visitor.register('Anna');
  await visitor.follow('Anna');
  await visitor.page.getByText('Change the password').click();
  await visitor.audit('account');
  await visitor.type('Current password', PASSWORD);
  await visitor.type('New password', 'another password');
  await visitor.press('Change it');
  await visitor.reads('Your password is changed');
  await visitor.press('Sign out');
  await visitor.reaches(/Hide your fleet/);

  await visitor.follow('Sign in');
  await visitor.type('Name', 'anna');
  await visitor.type('Password', PASSWORD);
  await visitor.press('Sign in');
  await expect(visitor.page.locator('.problem')).toContainText(/password/i);
  await visitor.audit('sign-in');
  await visitor.type('Password', 'another password');
  await visitor.press('Sign in');
  await visitor.follow('Anna');
  await visitor.page.getByText('Delete the account').click();
  await visitor.type('Your password', 'another password');
  await visitor.confirm('Delete it', 'Delete');
  await visitor.reads('The account is deleted.');
});

test('a dead link, a dead token and impossible rules are explained in words', async ({ visit }) => {
  const visitor = await visit('/nowhere');
  visitor.expectError(/status of 404/);
  await visitor.reads('There is no such page.');
  await visitor.open('/join/ZZZZZZ');
  await visitor.reads('No invitation or tournament has this code.');
  await visitor.audit('dead-link');

  await visitor.page.evaluate(() => localStorage.setItem('deepsix.token', '"forgotten"'));
  await visitor.open('/setup/computer');
  await visitor.page.reload();
  await visitor.reads('You have been signed out.');
  await visitor.choose(/^Quick/);
  await visitor.type('Dreadnoughts', '9');
  await visitor.press('Start the battle');
  await expect(visitor.page.locator('.problem')).toContainText(/fleet/i);
});
