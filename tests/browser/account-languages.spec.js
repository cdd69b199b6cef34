// The screens of accounts and of the site, in Russian. The English ones are audited by the tests that use them.
import { speak } from './support/catalogues.js';
import { PHONE } from './support/fixtures.js';
import { logIn, test } from './support/provider-fixtures.js';
import { expectRussian } from './support/russian.js';
import { PASSWORD } from './support/visitor.js';

const RUSSIAN_PHONE = { ...PHONE, locale: 'ru' };
const provider = 'Школьный портал';
const t = (key, params) => speak('ru')(key, params);

test.use({ accounts: 'sign_up = "invite"\nguests = false', providerName: provider });

async function look(visitor, screen, words) {
  await visitor.reads(words);
  await expectRussian(visitor, screen);
  await visitor.audit(`ru-${screen}`);
}

test('every screen of an account fits a small phone in Russian', async ({ visit, server }) => {
  const { code } = JSON.parse(server.admin('invite', '--json'));
  const anna = await visit('/', RUSSIAN_PHONE);
  anna.expectError(/status of 403/);
  await look(anna, 'landing', t('landing.front'));
  await anna.open('/recover');
  await look(anna, 'recover', t('recover.pitch'));
  await anna.open(`/register/${code}`);
  await look(anna, 'register-by-invite', t('account.invite.hint'));
  await anna.press(t('provider.sign_in', { provider }));
  await logIn(anna, 'anna');
  await look(anna, 'provider-name', t('provider.name'));
  await anna.type(t('account.name'), 'Анна');
  await anna.press(t('account.create.action'));

  await anna.follow('Анна');
  for (const part of ['provider.title', 'sessions.title', 'keys.title', 'export.title']) await anna.unfold(t(part));
  await anna.type(t('keys.name'), 'Щ'.repeat(40));
  await anna.press(t('keys.make'));
  await anna.press(t('recovery.saved'));
  await anna.unfold(t('recovery.title'));
  await anna.press(t('recovery.make'));
  await look(anna, 'account-parts', t('recovery.keep'));

  const recovery = await anna.page.locator('.secret').textContent();
  await anna.open('/recover');
  await anna.type(t('account.name'), 'Анна');
  await anna.type(t('recovery.title'), recovery);
  await anna.type(t('account.password.new'), PASSWORD);
  await anna.press(t('recover.action'));
  await anna.reads(t('recovery.offer'));
  server.admin('announce', 'Финал в пятницу, в шесть вечера.');
  server.admin('warn', 'Анна', '--reason', 'Не тяните время.');
  server.admin('pause');
  await anna.reads(t('notice.warned'));
  await look(anna, 'banners', t('site.paused'));
  server.admin('ban', 'Анна', '--reason', 'Договорные бои', '--for', '7d');
  await look(anna, 'banned', t('ban.title'));
});
