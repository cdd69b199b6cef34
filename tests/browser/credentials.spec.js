import { readFileSync } from 'node:fs';
import { PHONE, expect, test } from './support/fixtures.js';
import { PASSWORD, newAccount } from './support/visitor.js';

const NEW_PASSWORD = 'another password';
const secretOn = ({ page }) => page.locator('.secret').textContent();

async function recover(visitor, code) {
  await visitor.reaches('Forgotten password');
  await visitor.type('Name', 'Anna');
  await visitor.type('Recovery code', code);
  await visitor.type('New password', NEW_PASSWORD);
  await visitor.press('Set the new password');
}

test('a recovery code is offered at registration, waits out a battle, and works once', async ({ visit }) => {
  const anna = await newAccount(visit, 'Anna', PHONE);
  anna.expectError(/status of 401/);
  await anna.press('Get a code');
  const code = await secretOn(anna);
  await anna.press('Copy');
  expect(await anna.page.evaluate(() => navigator.clipboard.readText())).toBe(code);
  await anna.audit('recovery-offer');
  await anna.press('Play the computer');
  await anna.reaches('Place your fleet');
  await expect(anna.page.locator('.secret')).toHaveCount(0);
  await anna.follow('Deepsix');
  await anna.press('I have saved it');
  await expect(anna.page.locator('.secret')).toHaveCount(0);
  const stored = await anna.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  expect([code, PASSWORD].filter((secret) => stored.includes(secret))).toEqual([]);

  const elsewhere = await visit('/account', PHONE);
  elsewhere.expectError(/status of 401/);
  await elsewhere.follow('Forgot your password?');
  await recover(elsewhere, code.toLowerCase());
  await elsewhere.reads('Your new password is set.');
  await expect(elsewhere.button('Get a code')).toBeVisible();
  await anna.reads('You have been signed out.');
  await anna.open('/recover');
  await recover(anna, code);
  await anna.reads('The name or the recovery code is wrong.');
  await anna.audit('recover');
  await anna.open('/account');
  await anna.signIn('Anna', NEW_PASSWORD);
  await anna.follow('Anna');
});

test('a code made on the account page replaces the earlier one', async ({ visit }) => {
  const anna = await newAccount(visit, 'Anna');
  await anna.press('Get a code');
  const first = await secretOn(anna);
  await anna.open('/account/recovery');
  await anna.type('Your password', PASSWORD);
  expect(await anna.doubleTap('Make a new code', '**/me/recovery-code')).toBe(1);
  await expect(anna.page.locator('.secret')).not.toHaveText(first);
  const second = await secretOn(anna);

  const elsewhere = await visit('/recover');
  elsewhere.expectError(/status of 401/);
  await recover(elsewhere, first);
  await elsewhere.reads('The name or the recovery code is wrong.');
  await recover(elsewhere, second);
  await elsewhere.reads('Your new password is set.');
});

test('an offer that is left for long asks for the password again', async ({ visit }) => {
  const anna = await visit('/register');
  await anna.page.clock.install();
  await anna.page.reload();
  await anna.register('Anna');
  await anna.reaches(/Hide your fleet/);
  await anna.page.clock.fastForward('06:00');
  await anna.press('Get a code');
  await anna.reads('You have no code.');
});

test('a key is shown once, plays as the account, and is revoked', async ({ visit, server }) => {
  const anna = await newAccount(visit, 'Anna', PHONE);
  anna.expectError(/status of 400/);
  await anna.press('Not now');
  await anna.follow('Anna');
  const keys = await anna.unfold('Keys for programs');
  await anna.type('Name of a new key', 'x'.repeat(41));
  await anna.type('Your password', PASSWORD);
  await anna.press('Make a key');
  await anna.reads('This text must have 1 to 40 characters.');
  await anna.type('Name of a new key', '<i>my bot</i>');
  await anna.press('Make a key');
  const headers = { Authorization: `Bearer ${await secretOn(anna)}` };
  const me = () => fetch(`${server.url}/api/v1/me`, { headers });
  expect((await (await me()).json()).player.name).toBe('Anna');
  await anna.audit('new-key');

  await anna.press('I have saved it');
  await expect(keys.getByRole('listitem')).toContainText('<i>my bot</i>');
  await expect(anna.page.locator('.secret')).toHaveCount(0);
  await anna.confirm('Revoke <i>my bot</i>', 'Revoke');
  await expect(keys.getByRole('listitem')).toHaveCount(0);
  expect((await me()).status).toBe(401);
});

test('any session is ended, even one that a second tab has ended already', async ({ visit }) => {
  const anna = await newAccount(visit, 'Anna');
  anna.expectError(/status of 404/);
  const elsewhere = await visit('/account');
  elsewhere.expectError(/status of 401/);
  await elsewhere.signIn('Anna');
  await elsewhere.reaches(/Hide your fleet/);
  await anna.open('/account/sessions');
  const tabs = [anna, await anna.secondTab('/account/sessions')];
  const rows = ({ page }) => page.locator('.rows li');
  for (const tab of tabs) await expect(rows(tab)).toHaveText([/^This browser/, /^Another browser/]);
  await anna.audit('sessions');
  for (const tab of tabs) {
    await tab.button('End').last().click();
    await expect(rows(tab)).toHaveCount(1);
  }
  await elsewhere.reads('You have been signed out.');
  // The other tab reloads, and Chromium can hang if it is closed meanwhile.
  await Promise.all([tabs[1].page.waitForEvent('load'), anna.press('End')]);
  await anna.reads('You are signed out.');
  await expect(tabs[1].page.getByRole('link', { name: 'Sign in' }).first()).toBeVisible();
});

test('an account and a guest download their data', async ({ visit }) => {
  const guest = await visit();
  await guest.press('Invite a friend');
  await guest.reaches(/invitation/);
  for (const [visitor, name] of [
    [await newAccount(visit, 'Anna'), 'Anna'],
    [guest, 'Guest'],
  ]) {
    await visitor.open('/account');
    await visitor.unfold('Your data');
    const [download] = await Promise.all([visitor.page.waitForEvent('download'), visitor.press('Download')]);
    expect(download.suggestedFilename()).toMatch(new RegExp(`^deepsix-${name}.*\\.json$`));
    const data = JSON.stringify(JSON.parse(readFileSync(await download.path(), 'utf8')));
    expect(data).toContain(`"${name}`);
    expect(data).not.toContain(await visitor.token());
  }
});
