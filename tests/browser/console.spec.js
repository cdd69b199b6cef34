import { speak } from './support/catalogues.js';
import { Club } from './support/club.js';
import { PHONE, test as base, expect } from './support/fixtures.js';
import { underSubPath } from './support/sub-path.js';
import { PASSWORD, engage } from './support/visitor.js';

const test = base.extend({ club: ({ server, visit }, use) => use(new Club(server, visit)) });

const HOSTILE = `<img src=x onerror=alert(1)> {name} $& ${'W'.repeat(120)}`;

const dialogOf = ({ page }) => page.getByRole('dialog');
const inDialog = (visitor, name) => dialogOf(visitor).getByRole('button', { name, exact: true });
const row = ({ page }, text) => page.locator('main :is(tbody tr, li)').filter({ hasText: text });
const recordOf = ({ id }) => `/console/player/${id}`;

/** Answers the open dialog, and waits until the server has agreed. */
async function answer(visitor, label, fields = {}) {
  for (const [name, text] of Object.entries(fields))
    await dialogOf(visitor).getByLabel(name, { exact: true }).fill(text);
  await inDialog(visitor, label).click();
  await expect(dialogOf(visitor)).toHaveCount(0);
}

async function act(visitor, label, fields) {
  await visitor.press(label);
  await answer(visitor, label, fields);
}

const fetchedBy = ({ page }) => page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));

test('a moderator goes from a report to a ban with a refund, in the console alone', async ({ club }) => {
  const members = [await club.enrol('Anna'), await club.enrol('Boris')];
  const [anna, boris] = [await club.open(members[0], '/'), await club.open(members[1], '/')];
  for (const player of [anna, boris]) await player.press('Play ranked');
  await engage([anna, boris]);
  await anna.confirm('Resign');
  await anna.reaches('Defeat');
  await anna.confirm('Report');
  await anna.reads('Your report has gone');
  await boris.page.close();

  const nelson = await club.open(await club.enrol('Nelson', 'moderator'), '/');
  await nelson.follow('Console');
  await expect(row(nelson, 'Cheating')).toContainText(/Boris.*Open.*From Anna/);
  await nelson.follow('Replay');
  await nelson.reaches(/Anna against Boris|Boris against Anna/);
  await nelson.page.getByRole('button', { name: 'Last move' }).click();
  await nelson.reads('Anna resigned.');
  await nelson.audit('console-replay');
  await nelson.press('Back to the console');
  await expect(nelson.page.getByRole('link', { name: 'Replay' })).toBeFocused();

  await nelson.press('Ban');
  await nelson.page.getByLabel('Length').selectOption('For good');
  await nelson.page.getByLabel('Refund their opponents').check();
  await answer(nelson, 'Ban', { Reason: 'Used a solver' });
  await nelson.reads('Boris is banned. Players refunded: 1. Points: 162. Results voided: 0. The report is closed.');
  await expect(row(nelson, 'Cheating')).toContainText('Closed: banned');
  await anna.reads('Classic: 1500 (+162)');
  expect((await club.call(members[1], 'GET', '/me')).code).toBe('banned');

  await nelson.follow('Boris');
  await expect(nelson.page.locator('.notice')).toHaveText('Banned for goodUsed a solver');
  await expect(row(nelson, 'With a refund')).toContainText(/Used a solver.*Nelson/);
  await expect(row(nelson, 'Won')).toContainText('Anna');
  await nelson.audit('console-banned');
  await act(nelson, 'Lift the ban');
  await expect(nelson.button('Ban')).toBeVisible();
  expect((await club.call(members[1], 'GET', '/me')).status).toBe(200);
});

test('nobody without a role is sent any of the console, and a guest is not asked about', async ({ club, visit }) => {
  const guest = await club.call(null, 'POST', '/guests');
  for (const [visitor, asks] of [
    [await visit('/console'), false],
    [await club.open(guest, '/console/log'), false],
    [await club.open(await club.enrol('Anna'), '/console/reports'), true],
  ]) {
    await visitor.reaches('Officers only');
    await expect(visitor.page.getByRole('link', { name: 'Console' })).toHaveCount(0);
    const fetched = await fetchedBy(visitor);
    expect(fetched.filter((url) => /console|admin/.test(url))).toEqual([]);
    expect(fetched.some((url) => url.endsWith('/me'))).toBe(asks);
  }
});

test('the console closes when the role is lost, and narrows when it is lowered', async ({ club, server }) => {
  const anna = await club.enrol('Anna');
  const nelson = await club.open(await club.enrol('Nelson', 'admin'), recordOf(anna));
  nelson.expectError(/status of 403/);
  await nelson.press('Reset the password');
  server.admin('role', 'Nelson', 'moderator');
  await answer(nelson, 'Reset the password');
  await expect(nelson.button('Reset the password')).toHaveCount(0);
  await expect(nelson.page.getByRole('link', { name: 'Site' })).toHaveCount(0);

  await nelson.press('Delete the player');
  server.admin('role', 'Nelson', 'none');
  await answer(nelson, 'Delete the player');
  await nelson.reaches('Officers only');
  await expect(nelson.page.getByRole('link', { name: 'Console' })).toHaveCount(0);
  await nelson.audit('console-closed');
  expect((await club.call(anna, 'GET', '/me')).status).toBe(200);
});

test('a player is found, warned, renamed, banned for a time and deleted, and reasons stay text', async ({ club }) => {
  const [rude] = [await club.enrol('Rudeword'), await club.enrol('Anna')];
  const nelson = await club.open(await club.enrol('Nelson', 'moderator'), '/player/Rudeword');
  const { page } = nelson;
  nelson.expectError(/status of 409/);
  await nelson.follow('Open in the console');
  await nelson.follow('Players');
  await nelson.type('Name', 'rud');
  await page.keyboard.press('Enter');
  await nelson.follow('Rudeword');
  await nelson.reaches('Rudeword');
  await page.goBack();
  await nelson.follow('Rudeword');

  await act(nelson, 'Warn', { Reason: `${HOSTILE}\n` });
  await expect(row(nelson, 'Warning').locator('blockquote')).toHaveText(HOSTILE);
  await expect(page.locator('img')).toHaveCount(0);

  await nelson.press('Rename');
  await nelson.type('New name', 'Anna');
  await nelson.type('Reason', 'Not for a school');
  await inDialog(nelson, 'Rename').click();
  await nelson.reads('This name is taken');
  await answer(nelson, 'Rename', { 'New name': 'Polite' });
  await nelson.reaches('Polite');
  await expect(row(nelson, 'Change of name')).toContainText('Not for a school');
  await expect(page.locator('main')).not.toContainText('Rudeword');

  const banOf = async () => (await club.call(rude, 'GET', '/me')).params;
  await act(nelson, 'Ban', { Reason: HOSTILE });
  await expect(page.locator('.notice blockquote')).toHaveText(HOSTILE);
  const { until } = await banOf();
  expect((until - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  await nelson.press('Change the ban');
  await answer(nelson, 'Ban', { Reason: 'A week off' });
  expect(await banOf()).toEqual({ reason: 'A week off', until });

  await expect(page.locator('.notice blockquote')).toHaveText('A week off');
  await act(nelson, 'Delete the player');
  await nelson.reaches('Players');
  await nelson.follow('Log');
  await expect(row(nelson, 'Deletion')).toContainText('Polite');
});

test('only what the ranks allow is offered', async ({ club }) => {
  const [nelson, hardy] = [await club.enrol('Nelson', 'moderator'), await club.enrol('Hardy', 'moderator')];
  const [anna, boris] = [await club.enrol('Anna'), await club.enrol('Boris')];
  const match = await club.startBattle(nelson, boris);
  await club.report(nelson, boris, 'stalling', match);
  await club.report(anna, hardy, 'spam');
  await club.report(anna, (await club.call(null, 'POST', '/guests')).player, 'cheating');
  const visitor = await club.open(nelson, '/console/site');
  const buttons = (text) => row(visitor, text).getByRole('button');
  await visitor.reaches('Reports');
  await expect(buttons('Cheating')).toHaveText(['Warn', 'Ban', 'Delete the player', 'Close']);
  await expect(buttons(/Spam|Stalling/)).toHaveCount(0);
  await act(visitor, 'Close');
  await expect(row(visitor, 'Cheating')).toContainText('Closed: no action');

  await visitor.follow('Hardy');
  await visitor.reads('You can act only on players whose role is below yours.');
  await expect(visitor.page.locator('main').getByRole('button')).toHaveCount(0);
  await visitor.follow('Activity');
  await expect(row(visitor, 'against').getByRole('link')).toHaveText(['Watch']);
  await expect(buttons('against')).toHaveCount(0);
});

test('a double tap acts once, and so does an action whose report fails to close', async ({ club }) => {
  const [anna, boris] = [await club.enrol('Anna'), await club.enrol('Boris')];
  const moderator = await club.enrol('Nelson', 'moderator');
  await club.report(anna, boris, 'spam');
  const nelson = await club.open(moderator, '/', { ...PHONE, settling: true });
  const { page } = nelson;
  nelson.expectError(/net::ERR_FAILED/);
  await page.clock.install();
  await nelson.open('/console');
  async function blindTap(control) {
    const { x, y, width, height } = await control.boundingBox();
    await page.touchscreen.tap(x + width / 2, y + height / 2);
  }
  await nelson.reads('No leads.');
  await nelson.button('Delete the player').click({ trial: true });
  await nelson.pauseClock();
  await nelson.button('Delete the player').tap();
  await blindTap(inDialog(nelson, 'Delete the player'));
  await page.clock.runFor(400);
  await blindTap(inDialog(nelson, 'Cancel'));
  await expect(dialogOf(nelson)).toHaveCount(0);
  await page.clock.runFor(400);

  await page.route('**/outcome', (route) => route.abort());
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/warnings', (route) => released.then(() => route.continue()));
  await nelson.button('Warn').tap();
  await nelson.type('Reason', 'No adverts');
  await page.clock.runFor(400);
  for (let taps = 0; taps < 2; taps++) await blindTap(inDialog(nelson, 'Warn'));
  release();
  await nelson.reads('Boris is warned. The report could not be closed.');
  await expect(dialogOf(nelson)).toHaveCount(0);
  const { entries } = await club.call(moderator, 'GET', `/admin/log?player=${boris.id}`);
  expect(entries.map(({ action }) => action)).toEqual(['warn']);
});

test('an admin appoints a moderator and resets a password, which shows once', async ({ club }) => {
  const anna = await club.enrol('Anna');
  const nelson = await club.open(await club.enrol('Nelson', 'admin'), recordOf(anna));
  await act(nelson, 'Make a moderator');
  expect((await club.call(anna, 'GET', '/me')).role).toBe('moderator');
  await nelson.follow('Players');
  await expect(row(nelson, 'Anna')).toContainText('moderator');
  await nelson.follow('Anna');
  await act(nelson, 'Remove the role');
  await expect(nelson.button('Make a moderator')).toBeVisible();

  await act(nelson, 'Reset the password');
  await expect(nelson.page.getByRole('group', { name: 'The new password' })).toBeFocused();
  await nelson.press('Copy the password');
  await nelson.reads('Copied.');
  const password = await nelson.page.evaluate(() => navigator.clipboard.readText());
  const signIn = async (password) => (await club.call(null, 'POST', '/tokens', { name: 'Anna', password })).status;
  expect([await signIn(PASSWORD), await signIn(password)]).toEqual([401, 201]);
  await expect(row(nelson, 'Password reset')).toBeVisible();
  await nelson.follow('Log');
  await nelson.reaches('Log');
  await nelson.page.goBack();
  await nelson.reaches('Anna');
  await expect(nelson.page.locator('body')).not.toContainText(password);
});

test('an admin announces, pauses, watches the last battle and aborts it', async ({ club }) => {
  await club.startBattle(await club.enrol('Anna'), await club.enrol('Boris'));
  const nelson = await club.open(await club.enrol('Nelson', 'admin'), '/console/site');
  const site = () => club.call(null, 'GET', '/site');
  await act(nelson, 'Announce', { Message: HOSTILE });
  await expect(nelson.page.locator('main blockquote')).toHaveText(HOSTILE);
  await act(nelson, 'Pause new battles');
  await nelson.reads('No new battle can start.');
  await expect.poll(site).toMatchObject({ announcement: { text: HOSTILE }, paused: true });

  await nelson.reads('Under way: 1. With a clock: 0.');
  await nelson.follow('Watch');
  await nelson.reaches(/is aiming/);
  await nelson.audit('console-watching');
  await nelson.press('Back to the console');
  await act(nelson, 'Abort', { Reason: 'Upgrading' });
  await nelson.reads('No battle is under way.');

  await act(nelson, 'Resume');
  await nelson.reads('New battles start as usual.');
  await act(nelson, 'Withdraw');
  await nelson.reads('Nothing is announced.');
  await nelson.follow('Activity');
  await expect(row(nelson, 'Nelson')).toBeVisible();
  await expect(nelson.page.getByRole('img', { name: /^Battles by day: \d today/ })).toBeVisible();
  await nelson.page.getByText('The numbers').click();
  await expect(nelson.page.locator('details tbody tr')).toHaveCount(30);
});

test('under a sub-path, an invite is made, copied and revoked', async ({ club, server }) => {
  const moderator = await club.enrol('Nelson', 'moderator');
  const { origin, close } = await underSubPath(server, '/games/sea');
  try {
    const nelson = await club.open(moderator, '/help', { origin });
    await nelson.page.goto(`${origin}/games/sea/#/console/invites`);
    await act(nelson, 'Make an invite', { 'How many people': '30' });
    await nelson.press('Copy the link');
    await nelson.reads('Copied.');
    const [{ code }] = (await club.call(moderator, 'GET', '/admin/invites')).invites;
    await expect(row(nelson, code)).toContainText('0 of 30 used · Until');
    const copied = await nelson.page.evaluate(() => navigator.clipboard.readText());
    expect(copied).toBe(`${origin}/games/sea/#/register/${code}`);
    await act(nelson, 'Revoke');
    await nelson.reads('No invite can be used now.');
    await nelson.page.close();
  } finally {
    close();
  }
});

test('the log is paged, and Back returns to its place', async ({ club }) => {
  const [moderator, anna] = [await club.enrol('Nelson', 'moderator'), await club.enrol('Anna')];
  for (let count = 1; count <= 21; count++) {
    await club.call(moderator, 'POST', `/admin/players/${anna.id}/warnings`, { reason: `Warning ${count}.` });
  }
  const nelson = await club.open(moderator, '/console/log');
  await expect(row(nelson, 'Warning')).toHaveCount(20);
  await nelson.press('Show more');
  await row(nelson, /Change of role.*Command line/)
    .getByRole('link')
    .click();
  await nelson.reaches('Nelson');
  await nelson.page.goBack();
  await expect(row(nelson, 'Warning 1.')).toBeInViewport();
});

for (const language of ['en', 'ru']) {
  test(`every screen of the console fits a small phone (${language})`, async ({ club }) => {
    const t = (key, params) => speak(language)(key, params);
    const [admin, anna] = [await club.enrol('Нельсон', 'admin'), await club.enrol('Анна')];
    const wide = await club.enrol('Щ'.repeat(20));
    const text = `Причина ${'Щ'.repeat(80)}`;
    await club.report(anna, wide, 'boosting', await club.startBattle(anna, wide));
    club.feed(wide, anna);
    await club.call(admin, 'POST', `/admin/players/${wide.id}/warnings`, { reason: text });
    await club.call(admin, 'PUT', '/admin/announcement', { text });
    const { code } = await club.call(admin, 'POST', '/admin/invites', { uses: 30, expires: Date.now() + 86_400_000 });
    const visitor = await club.open(admin, '/console', { ...PHONE, locale: language });
    async function look(screen, heading) {
      await visitor.reaches(heading);
      const words = (await visitor.page.locator('body').innerText()).replaceAll(code, '');
      if (language === 'ru')
        expect.soft(words.replace(/Deepsix|UTC|http\S+|\(\S+\)/gi, ''), screen).not.toMatch(/[a-z]/i);
      await visitor.audit(`${language}-console-${screen}`);
    }
    const lead = visitor.page.locator('.leads li');
    await expect(lead).toContainText(t('console.sign.one_sided', { score: 6, meetings: 6 }));
    await look('reports', t('console.tab.reports'));
    await visitor.press(t('console.ban'));
    await look('ban', t('console.tab.reports'));
    expect(await dialogOf(visitor).evaluate((dialog) => dialog.scrollWidth - dialog.clientWidth)).toBe(0);
    await visitor.page.keyboard.press('Escape');
    await expect(visitor.button(t('console.ban'))).toBeFocused();
    await lead.getByRole('link').first().click();
    await look('record', wide.name);
    for (const tab of ['players', 'activity', 'invites', 'log', 'site']) {
      await visitor.open(`/console/${tab}`);
      await look(tab, t(`console.tab.${tab}`));
    }
  });
}
