import { join } from 'node:path';
import { PHONE, expect, test } from './support/fixtures.js';
import { newAccount } from './support/visitor.js';

const HOME = /Hide your fleet/;

test('the one-click start does not wait for the site', async ({ visit }) => {
  const visitor = await visit();
  await visitor.page.route('**/api/v1/site', () => {});
  await visitor.page.reload();
  await visitor.press('Play the computer');
  await visitor.reaches('Place your fleet');
});

test.describe('a site of its own', () => {
  const NAME = 'The <Harbour> Battleship Club';
  const about = JSON.stringify(join(import.meta.dirname, 'support/about.md'));
  test.use({ settings: `[site]\nname = "${NAME}"\ncontact = "bosun@club.example"\nabout_file = ${about}` });

  test('shows its name, its own words and its contact', async ({ visit }) => {
    const visitor = await visit('/', PHONE);
    const { page } = visitor;
    await expect(page).toHaveTitle(`${NAME}: Battleship in your browser`);
    await expect(page.locator('.wordmark')).toHaveText(NAME);
    await visitor.follow('About this site');
    await visitor.reaches('Harbour rules');
    await expect(page).toHaveTitle(`Harbour rules · ${NAME}`);
    await expect(page.locator('.prose strong')).toHaveText('Fridays');
    await expect(page.locator('.prose script, #raw')).toHaveCount(0);
    await visitor.audit('about');
    await visitor.follow('Sign in');
    await visitor.follow('Forgot your password?');
    await visitor.reaches('Forgotten password');
    await expect(page.getByRole('link', { name: 'bosun@' })).toHaveAttribute('href', 'mailto:bosun@club.example');
  });
});

test.describe('with no guests', () => {
  test.use({ settings: '[accounts]\nguests = false' });

  test('a link leads through registration and back, and a second tab follows', async ({ visit }) => {
    const anna = await newAccount(visit, 'Anna');
    await anna.press('Invite a friend');
    const route = `/join/${await anna.page.locator('.code').textContent()}`;
    const boris = await visit(route, PHONE);
    await boris.reads('You are invited to a battle.');
    await boris.audit('landing');
    const tab = await boris.secondTab('/daily');
    await tab.reads('This link is for the site’s members.');
    await boris.follow('Deepsix');
    await boris.reads('Sign in to play.');
    await boris.follow('Create an account');
    await boris.register('Boris');
    await tab.reads('Today’s winners');
    await boris.press('Join the battle');
    await anna.reaches('Place your fleet');
  });

  test('a dead token and a sign-out lead to the landing, and a dead link is said to be dead', async ({ visit }) => {
    const anna = await newAccount(visit, 'Anna');
    anna.expectError(/status of 40[14]/);
    await anna.page.evaluate(() => localStorage.setItem('deepsix.token', '"forgotten"'));
    await anna.page.reload();
    await anna.reads('Sign in to play.');
    await anna.open('/join/ZZZZZZ');
    await anna.reads('You are invited to a battle.');
    await anna.follow('Sign in');
    await anna.signIn('Anna');
    await anna.reads('No invitation or tournament has this code.');
    await anna.follow('Anna');
    await anna.press('Sign out');
    await anna.reads('Sign in to play.');

    await anna.open('/player/Anna');
    await anna.press('Follow');
    await anna.reads('This site has no guests. Sign in first.');
  });
});

test.describe('by invite', () => {
  test.use({ settings: '[accounts]\nsign_up = "invite"\nblocked_words = ["barnacle"]' });

  test('registration asks for a code, which a link fills in', async ({ visit, server }) => {
    const { code } = JSON.parse(server.admin('invite', '--uses', '1', '--json'));
    const anna = await visit(`/register/${code}.`, PHONE);
    anna.expectError(/status of 400/);
    await expect(anna.page.getByLabel('Invite code')).toHaveValue(code);
    await anna.register('OldBarnacle');
    await anna.reads('This name holds a word that is not allowed here.');
    await anna.register('Anna');
    await anna.reaches(HOME);

    const boris = await visit('/', PHONE);
    boris.expectError(/status of 403/);
    await boris.press('Play ranked');
    await boris.type('Invite code', code);
    await boris.register('Boris');
    await boris.reads('This invite code does not work.');
    await boris.audit('register-by-invite');
  });
});

test.describe('closed', () => {
  test.use({ settings: '[accounts]\nsign_up = "closed"' });

  test('a guest plays, and is nowhere asked to register', async ({ visit }) => {
    const guest = await visit('/daily');
    const offers = guest.page.getByText(/create an account/i);
    await guest.page.locator('main .primary').click();
    await guest.confirm('Leave');
    await guest.page.locator('a[href="#/daily"]').click();
    for (const [route, sign] of [
      ['/daily', 'Today’s winners'],
      ['/leaderboards', 'To get a rank, sign in'],
      ['/account', 'You are playing as'],
      ['/register', 'This site takes no new accounts.'],
    ]) {
      await guest.open(route);
      await guest.reads(sign);
      await expect(offers).toHaveCount(0);
    }
    await expect(guest.page.locator('form')).toHaveCount(0);
    await guest.audit('closed');
  });
});
