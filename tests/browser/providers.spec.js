import { PHONE } from './support/fixtures.js';
import { expect, leaveProvider, logIn, test } from './support/provider-fixtures.js';
import { SCHOOL } from './support/provider.js';
import { PASSWORD, newAccount } from './support/visitor.js';

const HOME = /Hide your fleet/;
const SIGN_IN = 'Sign in with School';
const AFRESH = 'Sign in afresh with School';
const STALE = 'This sign-in is out of date, or was not begun in this tab.';
const REFUSED = 'The sign-in service did not vouch for you.';
const DOWN = 'The sign-in service is not answering.';

async function signIn(visitor, name, domain) {
  await visitor.press(SIGN_IN);
  await logIn(visitor, name, domain);
}

/** A new account with no password, on the front page. */
async function pupil(visit, name) {
  const visitor = await visit('/account');
  await signIn(visitor, name);
  await visitor.press('Create the account');
  await visitor.reaches(HOME);
  return visitor;
}

async function signOut(visitor) {
  await visitor.open('/account');
  await visitor.press('Sign out');
  await visitor.reads('You are signed out.');
  await leaveProvider(visitor);
  await visitor.open('/account');
}

async function expectRefusal(visitor, words) {
  await visitor.reaches('The sign-in did not work');
  await visitor.reads(words);
  expect(await visitor.token()).toBeNull();
  expect(new URL(visitor.page.url()).search).toBe('');
}

/** Presses the button, and returns what the page asks of the provider. */
async function setOut(visitor, provider) {
  const asked = visitor.page.waitForRequest((request) => request.url().startsWith(`${provider.issuer}/auth?`));
  await visitor.press(SIGN_IN);
  const query = new URL((await asked).url()).searchParams;
  await visitor.reaches('Provider');
  return query;
}

test('a guest becomes an account and keeps their history, with no secret in any address', async ({
  visit,
  gateway,
}) => {
  const anna = await visit('/', PHONE);
  anna.expectError(/status of 409/);
  const addresses = [];
  anna.page.on('request', (request) => addresses.push(request.url()));
  anna.page.on('websocket', (socket) => addresses.push(socket.url()));
  anna.page.on('framenavigated', (frame) => addresses.push(frame.url()));
  await anna.press('Play the computer');
  await anna.ready();
  await anna.confirm('Resign');
  await anna.reaches('Defeat');
  const secrets = [await anna.token()];

  await anna.follow('Sign in');
  await signIn(anna, 'anna');
  await anna.reaches('Choose your name');
  expect(anna.page.url()).toBe(`${gateway.url}#/provider`);
  secrets.push(await anna.page.evaluate(() => JSON.parse(sessionStorage.getItem('deepsix.providerTrip')).flow));
  await anna.page.reload();
  await expect(anna.page.getByLabel('Name')).toHaveValue('anna');
  await anna.type('Name', 'Moderator');
  await anna.press('Create the account');
  await anna.reads('This name is taken');
  await anna.audit('provider-name');
  await anna.type('Name', 'Anna');
  await anna.press('Create the account');
  await anna.reaches(HOME);
  secrets.push(await anna.token());

  await signOut(anna);
  await signIn(anna, 'anna');
  await anna.follow('Anna');
  await anna.follow('Profile and history');
  await expect(anna.page.locator('tbody tr')).toHaveText(/^LostComputer/);
  secrets.push(await anna.token());
  expect(addresses.filter((address) => secrets.some((secret) => address.includes(secret)))).toEqual([]);
  expect(addresses.filter((address) => new URL(address).hostname !== '127.0.0.1')).toEqual([]);
});

test('a sign-in that was for ranked play goes on to the search, and a double tap sets out once', async ({ visit }) => {
  const anna = await visit('/register/ranked');
  expect(await anna.doubleTap(SIGN_IN, '**/oidc/flows')).toBe(1);
  await logIn(anna, 'anna');
  await anna.press('Create the account');
  await anna.reaches('Looking for an opponent');
});

test('an answer with a wrong state is refused, and so is one in a tab that did not set out', async ({
  visit,
  provider,
  gateway,
}) => {
  const anna = await visit('/account');
  anna.expectError(/status of 401/);
  const query = await setOut(anna, provider);
  expect(query.get('code_challenge_method')).toBe('S256');
  query.set('state', 'forged');
  await anna.page.goto(`${provider.issuer}/auth?${query}`);
  await logIn(anna, 'anna');
  await expectRefusal(anna, STALE);
  await anna.audit('provider-failed');

  await anna.follow('Try again');
  await anna.reaches('Sign in');
  const tab = await anna.secondTab('/');
  await tab.page.goto(`${gateway.url}?code=stray&state=stray`);
  await expectRefusal(tab, STALE);
});

test('a code works once', async ({ visit, provider, gateway }) => {
  const anna = await pupil(visit, 'anna');
  await signOut(anna);
  const returned = anna.page.waitForRequest((request) => request.url().startsWith(`${gateway.url}?`));
  await signIn(anna, 'anna');
  await anna.reaches(HOME);
  const replay = new URL((await returned).url());

  const other = await visit('/account');
  other.expectError(/status of 401/);
  replay.searchParams.set('state', (await setOut(other, provider)).get('state'));
  await other.page.goto(replay.href);
  await expectRefusal(other, REFUSED);
});

test('an ID token for another audience is refused', async ({ visit, provider }) => {
  const anna = await visit('/account');
  anna.expectError(/status of 401/);
  provider.audience = 'another-site';
  await signIn(anna, 'anna');
  await expectRefusal(anna, REFUSED);

  // Signed afresh in the same way, the right audience passes.
  provider.audience = 'deepsix';
  await anna.follow('Try again');
  await anna.press(SIGN_IN);
  await anna.reaches('Choose your name');
});

test('a refusal at the provider, and a ban, are told in words', async ({ visit, server }) => {
  const anna = await pupil(visit, 'anna');
  anna.expectError(/status of 403/);
  await signOut(anna);
  await anna.press(SIGN_IN);
  await anna.press('Refuse');
  await expectRefusal(anna, 'The sign-in was cancelled or declined.');
  server.admin('ban', 'anna', '--reason', 'Spam');
  await anna.follow('Try again');
  await signIn(anna, 'anna');
  await expectRefusal(anna, 'The reason: Spam');
});

test('a provider that is down is said to be, and passwords still work', async ({ visit, provider }) => {
  provider.stop();
  const anna = await visit('/register');
  anna.expectError(/status of 503/);
  await anna.press(SIGN_IN);
  await anna.reads(DOWN);
  await anna.register('Anna');
  await anna.reaches(HOME);
});

test('a provider that hangs delays nobody else', async ({ visit, provider }) => {
  const [anna, boris] = [await visit('/account'), await visit('/register')];
  anna.expectError(/status of 503/);
  await boris.type('Name', 'Boris');
  await boris.type('Password', PASSWORD);
  const held = provider.hang();
  await signIn(anna, 'anna');
  const exchange = await held;
  await boris.press('Create the account');
  await boris.reaches(HOME);
  expect(exchange.destroyed, 'the server has given up on the provider').toBe(false);
  provider.stop();
  await expectRefusal(anna, DOWN);
});

test('an account links a provider, signs in with it and unlinks it', async ({ visit }) => {
  await pupil(visit, 'boris');
  const anna = await newAccount(visit, 'Anna');
  anna.expectError(/status of 40[19]/);
  async function link(name) {
    await anna.press('Link School');
    await anna.type('Your password', PASSWORD);
    await anna.press('Link School');
    await logIn(anna, name);
  }
  await anna.follow('Anna');
  await anna.unfold('Sign-in services');
  await anna.press('Link School');
  await anna.type('Your password', 'not the password');
  await anna.press('Link School');
  await anna.reads('This password is wrong.');
  await anna.press('Cancel');
  await link('boris');
  await anna.reads('That sign-in belongs to another account here');
  await leaveProvider(anna);
  await anna.follow('Try again');
  await link('anna');
  await anna.reads('School is linked.');
  await anna.reads('Linked on');
  await anna.audit('linked');

  const elsewhere = await visit('/account');
  await signIn(elsewhere, 'anna');
  await elsewhere.follow('Anna');
  await anna.press('Unlink School');
  await anna.type('Your password', PASSWORD);
  await anna.press('Unlink School');
  await anna.reads('Not linked');
  await signOut(elsewhere);
  await signIn(elsewhere, 'anna');
  await elsewhere.reaches('Choose your name');
});

test('an account with no password signs in afresh, as itself, and is then deleted', async ({ visit, server }) => {
  const anna = await pupil(visit, 'anna');
  anna.expectError(/status of 401/);
  await anna.follow('anna');
  await anna.unfold('Delete the account');
  // The five minutes after the sign-in run out while the form is open.
  server.sql('UPDATE tokens SET confirmed = NULL;');
  await anna.confirm('Delete it', 'Delete');
  await anna.reads('First show that it is you.');
  await anna.audit('afresh');
  // The provider remembers her, and is made to ask all the same.
  await anna.press(AFRESH);
  await anna.reaches('Provider');
  await anna.page.goBack();
  await leaveProvider(anna);
  await anna.press(AFRESH);
  await logIn(anna, 'boris');
  await anna.reads('You signed in as somebody who is not linked to this account.');

  await leaveProvider(anna);
  await anna.follow('Try again');
  await anna.press(AFRESH);
  await logIn(anna, 'anna');
  await anna.confirm('Delete it', 'Delete');
  await anna.reads('The account is deleted.');
  await anna.open('/account');
  await anna.press(SIGN_IN);
  await anna.reaches('Choose your name');
});

test('the only way in stays until a first password is set', async ({ visit }) => {
  const anna = await pupil(visit, 'anna');
  await anna.open('/account/providers');
  await anna.reads('This is your only way to sign in.');
  await expect(anna.button('Unlink School')).toHaveCount(0);
  await anna.unfold('Set a password');
  await anna.type('New password', PASSWORD);
  await anna.press('Set it');
  await anna.reads('Change the password');
  await signOut(anna);
  await anna.signIn('anna');
  await anna.follow('anna');
  await anna.unfold('Sign-in services');
  await expect(anna.button('Unlink School')).toBeVisible();
});

test.describe('a school that admits its own', () => {
  test.use({
    accounts: 'sign_up = "closed"\nguests = false',
    oidc: `scopes = ["profile", "school"]\nclaim = "school"\nclaim_values = ["${SCHOOL}"]\nadmits = true`,
  });

  test('lets a pupil in to the link that they opened, and keeps a stranger out', async ({ visit }) => {
    const anna = await pupil(visit, 'anna');
    await anna.press('Invite a friend');
    const boris = await visit(`/join/${await anna.page.locator('.code').textContent()}`, PHONE);
    boris.expectError(/status of 403/);
    await boris.reads('You are invited to a battle.');
    await boris.audit('landing-with-provider');
    await signIn(boris, 'boris', 'elsewhere.example');
    await expectRefusal(boris, 'This site does not admit the account that you signed in with.');

    await leaveProvider(boris);
    await boris.open('/register');
    await boris.reaches('Create an account');
    await expect(boris.page.getByLabel('Password')).toHaveCount(0);
    await signIn(boris, 'boris');
    await boris.press('Create the account');
    await boris.press('Join the battle');
    await anna.reaches('Place your fleet');
  });
});

test.describe('a provider that does not admit', () => {
  test.describe('while sign-up is closed', () => {
    test.use({ accounts: 'sign_up = "closed"' });

    test('is not offered to newcomers, and makes no account', async ({ visit }) => {
      const anna = await visit('/register');
      anna.expectError(/status of 403/);
      await anna.reaches('No new accounts');
      await expect(anna.button(SIGN_IN)).toHaveCount(0);
      await anna.follow('Sign in');
      await signIn(anna, 'anna');
      await expectRefusal(anna, /takes no new/);
    });
  });

  test.describe('while sign-up is by invite', () => {
    test.use({ accounts: 'sign_up = "invite"' });

    test("takes the code of the invite's link", async ({ visit, server }) => {
      const { code } = JSON.parse(server.admin('invite', '--json'));
      const anna = await visit(`/register/${code}`);
      await signIn(anna, 'anna');
      await anna.reaches('Choose your name');
      await expect(anna.page.getByLabel('Invite code')).toHaveValue(code);
      await anna.press('Create the account');
      await anna.reaches(HOME);
    });
  });
});
