import { speak } from './support/catalogues.js';
import { PHONE, expect, test } from './support/fixtures.js';
import { crowd, seedRatings } from './support/ladder.js';
import { expectRussian } from './support/russian.js';
import { PASSWORD } from './support/visitor.js';

const RUSSIAN_PHONE = { ...PHONE, locale: 'ru-RU' };

test('the page follows the browser, loads one language, and lets the settings choose another', async ({ visit }) => {
  const visitor = await visit('/settings', RUSSIAN_PHONE);
  const { page } = visitor;
  const catalogues = () =>
    page.evaluate(() => performance.getEntriesByType('resource').flatMap(({ name }) => name.match(/\w+\.json$/) ?? []));
  await visitor.reaches('Настройки');
  await expect(page.locator('html')).toHaveAttribute('lang', 'ru');
  expect(await catalogues()).toEqual(['ru.json']);

  await visitor.choose('English');
  await visitor.reaches('Settings');
  await expect(page.getByRole('link', { name: 'How to play' })).toBeVisible();
  await page.reload();
  await visitor.reaches('Settings');
  expect(await catalogues()).toEqual(['en.json']);

  // An older page saved every default with any change.
  const returning = await visit('/settings', RUSSIAN_PHONE);
  await returning.page.evaluate(() => localStorage.setItem('deepsix.preferences', '{"russian":false}'));
  await returning.page.reload();
  await expect(returning.page.getByLabel('Русские буквы столбцов')).toBeChecked();

  const stranger = await visit('/settings', { locale: 'de-DE' });
  await stranger.reaches('Settings');
});

test('a whole ranked battle is played in Russian', async ({ visit }) => {
  const [anna, boris] = [await visit('/', RUSSIAN_PHONE), await visit('/', RUSSIAN_PHONE)];
  for (const [player, name] of [
    [anna, 'Анна'],
    [boris, 'Борис'],
  ]) {
    await player.press('Играть на рейтинг');
    await player.type('Имя', name);
    await player.type('Пароль', PASSWORD);
    await player.press('Зарегистрироваться');
  }
  for (const player of [anna, boris]) await player.press('Готово');
  await anna.reaches(/Ваш ход|Целится Борис/);
  const [winner, loser] = (await anna.heading.textContent()) === 'Ваш ход' ? [anna, boris] : [boris, anna];
  await expect(winner.square('C3', 'Воды противника')).toHaveAttribute('aria-label', 'В3, не обстреляна');
  const fire = async (at) => {
    await winner.square(at, 'Воды противника').tap();
    await expect(winner.square(at, 'Воды противника')).toHaveAttribute('aria-label', /попадание|потоплен/);
  };
  for (const at of await loser.squares('Ваш флот', /эсминец/)) await fire(at);
  await loser.reads(/^Потоплен ваш эсминец\./);
  await winner.reads('4 корабля на плаву');
  for (const player of [winner, loser]) await expectRussian(player, 'the battle');
  for (const at of await loser.squares('Ваш флот', /крейсер|линкор|авианосец/)) await fire(at);
  await winner.reaches('Победа');
  await winner.reads('1662 +162');
  await loser.reaches('Поражение');
  await loser.reads('Печать цела');
  await expect(winner.page.locator('#announcements')).toContainText('Вы потопили последний корабль.');
  for (const player of [winner, loser]) await expectRussian(player, 'the result');
});

// The English screens are audited by the tests that use them. $SCREENSHOTS pictures these in both languages.
for (const language of process.env.SCREENSHOTS ? ['ru', 'en'] : ['ru']) {
  test.describe(`every screen fits a small phone in its language (${language})`, () => {
    const phone = { ...PHONE, locale: language };
    const t = (key, params) => speak(language)(key, params);

    async function look(visitor, screen, heading) {
      await visitor.reaches(heading);
      if (language === 'ru') await expectRussian(visitor, screen);
      await visitor.audit(`${language}-${screen}`);
    }

    async function register(visitor, name) {
      await visitor.type(t('account.name'), name);
      await visitor.type(t('account.password'), PASSWORD);
      await visitor.press(t('account.create.action'));
    }

    test('around the battles', async ({ visit }) => {
      const visitor = await visit('/', phone);
      visitor.expectError(/status of 40[04]/);
      await look(visitor, 'home', /\./);
      for (const [route, heading] of [
        ['help', 'help.title'],
        ['settings', 'settings.title'],
        ['campaign', 'mode.campaign'],
        ['setup/friend', 'setup.friend'],
        ['join/ZZZZZZ', 'join.unknown'],
        ['nowhere', 'failure.lasting'],
        ['account', 'account.sign_in.title'],
      ]) {
        await visitor.open(`/${route}`);
        await look(visitor, route.split('/')[0], t(heading));
      }
      await visitor.open('/events');
      await visitor.reads(t('weekly.terms'));
      await look(visitor, 'weekly', /./);
      await visitor.open('/daily');
      await visitor.press(t('daily.start'));
      await visitor.confirm(t('leave.action'));
      await look(visitor, 'called-off', t('result.aborted'));
      await visitor.follow(t('daily.standings_link'));
      await visitor.reads(t('daily.winners'));
      await look(visitor, 'daily', /./);

      await visitor.open('/register');
      await register(visitor, 'Я');
      await visitor.reads(t('fault.name_length', { min: 2, max: 20 }));
      await look(visitor, 'register', t('account.create'));
      await register(visitor, 'Анна');
      await visitor.follow('Анна');
      for (const summary of ['account.password.change', 'deletion.account'])
        await visitor.page.getByText(t(summary)).click();
      await look(visitor, 'own-account', 'Анна');

      await visitor.open('/setup/local');
      await visitor.press(t('setup.start'));
      await look(visitor, 'curtain', t('curtain.pass', { name: t('player.numbered', { number: 1 }) }));
    });

    test('of a private battle', async ({ visit }) => {
      const host = await visit('/setup/friend', phone);
      await host.choose(new RegExp(`^${t('preset.advanced')}`));
      await host.choose(new RegExp(`^${t('editor.no_timer')}$`));
      await host.page.getByLabel(t('editor.shots'), { exact: true }).selectOption('salvo');
      await host.press(t('setup.invite'));
      await host.reads(t('rules.advanced'));
      await look(host, 'invitation', t('invitation.ready'));
      const friend = await visit(`/join/${await host.page.locator('.code').textContent()}`, phone);
      await look(friend, 'invited', /Guest/);
      await friend.press(t('join.accept'));
      await host.press(t('favourites.keep'));
      await look(host, 'placement', t('placement.title'));
      await host.press(t('placement.ready'));
      await look(host, 'sealed', /Guest/);
      await friend.press(t('placement.ready'));

      const carrier = await host.squares(t('waters.own'), new RegExp(t('ship.5')));
      for (const player of [host, friend]) {
        for (const at of carrier) await player.square(at, t('waters.enemy')).tap();
        await player.press(t('aim.fire'));
      }
      await host.reads(t('story.own_loss', { ships: t('ship.5'), count: 1 }));
      await look(host, 'fight', t('turn.yours'));
      await look(await visit(host.route, phone), 'watching', t('turn.both'));
      await host.press(t('report.action'));
      await look(host, 'dialog', t('turn.yours'));
      await host.press(t('action.cancel'));
      await friend.confirm(t('resign.action'));
      await friend.press(t('rematch.action'));
      await host.reads(t('rematch.theirs'));
      await look(host, 'result', t('result.victory'));
      await host.follow(t('replay.action'));
      await host.press(t('replay.forward'));
      await look(host, 'replay', /Guest/);
    });

    test('of finding an opponent', async ({ visit }) => {
      const long = 'Щ'.repeat(20);
      const [anna, boris] = [await visit('/register', phone), await visit('/register', phone)];
      await register(anna, 'Анна');
      await register(boris, long);
      for (const player of [anna, boris]) await player.reaches(/\./);
      await anna.open('/watch');
      await anna.reads(t('watch.none'));
      await look(anna, 'nothing-to-watch', t('watch.title'));
      await anna.open(`/player/${long}`);
      await anna.press(t('follow.action'));
      await anna.reads(t('follow.undo'));

      const days = t('setup.pace.days', { count: 3 });
      await boris.open('/setup/friend');
      await boris.choose(days);
      await boris.page.getByLabel(t('setup.listed')).check();
      await boris.press(t('setup.invite'));
      await look(boris, 'invitation-of-days', t('invitation.ready'));
      await boris.open('/setup/challenge/Анна');
      await boris.press(t('challenge.send'));
      await boris.follow(t('challenge.action'));
      await boris.choose(days);
      await look(boris, 'challenge', t('challenge.title', { name: 'Анна' }));
      await boris.press(t('challenge.send'));
      await boris.reaches('Анна');

      await anna.follow(t('challenge.more', { count: 1 }));
      await anna.type(t('players.search'), 'щ');
      await anna.page.locator('tbody tr').waitFor();
      await look(anna, 'players', t('players.title'));
      await anna.page
        .locator('.rows')
        .getByRole('button', { name: t('challenge.accept') })
        .last()
        .click();
      await look(anna, 'placement-of-days', t('placement.title'));
      for (const player of [anna, boris]) await player.open('/');
      await anna.reads(t('lobby.somebody'));
      await look(anna, 'lobby', /\./);
      await boris.reads(t('action.copy_link'));
      await look(boris, 'your-battles', /\./);

      for (const player of [anna, boris]) await player.press(t('home.ranked'));
      await anna.reaches(t('placement.title'));
      await look(await visit('/watch', phone), 'watch', t('sealed.watching'));
    });

    test('of the ladder', async ({ visit, server }) => {
      const players = [await visit('/register/ranked', phone), await visit('/register/ranked', phone)];
      const [anna, boris] = players;
      await register(anna, 'Анна');
      await look(anna, 'searching', t('search.title'));
      await register(boris, 'Щ'.repeat(20));
      await anna.press(t('placement.ready'));
      await look(anna, 'kept-waiting', /Щ/);
      await boris.press(t('placement.ready'));
      await boris.confirm(t('resign.action'));
      await look(anna, 'ranked-result', t('result.victory'));
      await anna.follow(t('leaderboards.title'));
      await look(anna, 'leaderboard', t('leaderboards.title'));
      await anna.follow('Щ');
      await look(anna, 'profile', /^Щ/);

      seedRatings(server, [...crowd(3, 'Матрос'), { name: 'Щ'.repeat(20), rating: 1300 }]);
      server.admin('end-season');
      server.admin('ban', 'Анна', '--refund');
      await boris.open('/leaderboards');
      await look(boris, 'ranks', t('leaderboards.title'));
      await boris.follow(t('season.past'));
      await look(boris, 'seasons', t('season.past'));
      await boris.follow(t('season.title', { number: 1 }));
      await look(boris, 'season', t('season.title', { number: 1 }));
      await boris.open(`/player/${'Щ'.repeat(20)}`);
      await boris.reads(t('refund.news'));
      await look(boris, 'refunded', /^Щ/);
    });
  });
}
