import { speak } from './support/catalogues.js';
import { Club } from './support/club.js';
import { PHONE, test as base, expect } from './support/fixtures.js';
import { expectRussian } from './support/russian.js';
import { engage, recordNotifications } from './support/visitor.js';

const test = base.extend({ club: ({ server, visit }, use) => use(new Club(server, visit)) });

const MARKUP = '<b>Friday</b> cup';

async function join(player) {
  await player.press('Join');
  await player.reads('You are in.');
  return player;
}

/** Both get ready, and the loser resigns. */
async function beat(winner, loser) {
  await engage([winner, loser]);
  await loser.confirm('Resign');
}

const round = ({ page }, name) => page.getByRole('list', { name, exact: true }).getByRole('listitem');
const standings = ({ page }) => page.locator('.tournament tbody tr');

test('a bracket of five runs from the form to the podium and a trophy', async ({ club, visit }) => {
  const anna = await club.open(await club.enrol('Anna'), '/');
  await anna.follow('Hold a tournament');
  await anna.type('Name', MARKUP);
  await anna.choose('Knockout');
  await anna.page.getByText(/^Rules: /).click();
  await anna.choose(/^Quick/);
  await anna.audit('tournament-form');
  expect(await anna.doubleTap('Create the tournament', '**/api/v1/tournaments')).toBe(1);
  await anna.reaches(MARKUP);
  await anna.reads('7×7 grid');
  await join(anna);

  const link = await anna.page.getByLabel('Tournament link').inputValue();
  const route = new URL(link).hash.slice(1);
  const boris = await join(await club.open(await club.enrol('Boris'), route));
  const clara = await join(await club.open(await club.enrol('Clara'), route));
  const byLink = await join(await visit(route, PHONE));
  const byCode = await visit();
  byCode.expectError(/status of 404/);
  await byCode.type('Invitation code', (await anna.page.locator('.code').textContent()).toLowerCase());
  await byCode.press('Join');
  await byCode.reaches(MARKUP);
  await join(byCode);
  await expect(standings(anna)).toHaveCount(5);

  await boris.open('/');
  await boris.press('Play the computer');
  await boris.reaches('Place your fleet');
  await clara.open('/');
  await clara.press('Find an opponent');
  await clara.reaches('Looking for an opponent');
  await anna.confirm('Start now');
  for (const player of [boris, clara, byLink, byCode]) await player.reads(`Tournament · ${MARKUP}`);
  await expect(round(anna, 'Quarter-finals').filter({ hasText: 'bye' })).toHaveCount(3);
  await expect(round(anna, 'Semi-finals').last()).toHaveText(/Boris.*Clara.*Live: watch/);
  await anna.audit('bracket');

  await beat(boris, clara);
  await clara.reads('You are out of the tournament.');
  await boris.reads('Your next battle opens by itself');
  await boris.reads('Back to your other battle');
  await expect(boris.button(/Rematch|New opponent/)).toHaveCount(0);
  await byCode.press('Leave');
  await byCode.reads('Leaving now is a forfeit: you are out of the tournament.');
  await byCode.page.getByRole('dialog').getByRole('button', { name: 'Leave' }).click();
  await byLink.reads('The last battle, against');
  await beat(anna, byLink);
  await anna.reads('You won the last battle');
  await beat(anna, boris);

  await anna.reads('The tournament is over.');
  await anna.follow('See the tournament');
  await expect(anna.page.locator('.podium li')).toHaveText([/^1Anna/, /^2Boris/, /^3.*Clara/]);
  await expect(round(anna, 'Quarter-finals').filter({ hasText: 'By forfeit' })).toHaveCount(1);
  await anna.audit('podium');
  await round(anna, 'Final').getByRole('link').click();
  await anna.reads(`Replay · Tournament · ${MARKUP}`);
  await anna.open('/player/Anna');
  await expect(anna.page.locator('.trophies li')).toHaveText([/^1<b>Friday<\/b> cupKnockout · 5 players/]);
  await expect(anna.page.locator('tbody tr').first()).toContainText('Tournament');
});

test('an arena alerts a hidden tab, takes a late joiner, and pauses one who forfeits', async ({ club, visit }) => {
  const organiser = await club.enrol('Olga');
  const arena = await club.hold(organiser, { name: 'Evening', format: 'arena' });
  const anna = await join(await club.open(await club.enrol('Anna'), arena.route, { permissions: ['notifications'] }));
  const notified = await recordNotifications(anna);
  await anna.press('Notify me');
  await anna.reads('You will be notified');
  await anna.open('/help');
  await anna.reaches('How to play');
  await anna.setHidden(true);
  await club.start(organiser, arena);
  await expect(anna.page).toHaveTitle('● “Evening” has started.');
  await expect.poll(() => notified.jsonValue()).toEqual(['“Evening” has started.']);

  const guest = await visit(arena.route, PHONE);
  await guest.press('Join');
  await expect(anna.page).toHaveTitle(/^● Place your fleet/);
  await expect.poll(async () => (await notified.jsonValue())[1]).toBe('Your opponent is here. Place your fleet.');
  await anna.setHidden(false);
  await guest.confirm('Leave');
  await guest.reads('In a tournament, that is a forfeit.');
  await guest.reads('You are paused');
  await guest.open('/');
  await guest.page.reload();
  await guest.reads('You are paused');
  await guest.audit('paused-banner');

  // A new opponent is paired sooner than the last one.
  const boris = await club.open(await club.enrol('Boris'), arena.route);
  await boris.press('Join');
  await beat(anna, boris);
  for (const player of [anna, boris]) {
    await player.press('Pause');
    await player.reads('You are paused');
  }
  await anna.follow('See the tournament');
  await expect(standings(anna).first()).toHaveText('1Annayoupaused21');
  await anna.audit('arena');

  // The standings change under a link that has the focus.
  const replay = anna.page.getByRole('link', { name: /^Replay/ }).first();
  await replay.focus();
  await guest.press('Return to play');
  await expect(standings(anna).filter({ hasText: 'paused' })).toHaveCount(2);
  await expect(replay).toBeFocused();
  await boris.press('Return to play');
  for (const player of [guest, boris]) await player.reaches('Place your fleet');
  await standings(anna).getByRole('link', { name: 'Watch: Boris' }).click();
  await anna.reaches('The fleets are taking position');
});

test('a visitor finds the daily arena, and a moderator deals with a reported name', async ({ club, visit }) => {
  const visitor = await visit();
  visitor.expectError(/status of 404/);
  const daily = visitor.rows('Tournaments').filter({ hasText: 'Starts' });
  await expect(daily).toHaveText([/^Daily ArenaStarts in .* · Arena · Rated/]);
  await daily.getByRole('link').click();
  await visitor.reads('This tournament is rated, so it needs an account.');
  await visitor.open('/tournaments/new');
  await visitor.reads('Holding a tournament needs an account.');
  await visitor.open('/tournament/00000000-0000-7000-8000-000000000000');
  await visitor.reads('There is no such tournament.');

  const word = 'W'.repeat(60);
  const { route } = await club.hold(await club.enrol('Olga'), { name: word, format: 'knockout' });
  await visitor.open(route);
  await join(visitor);
  await visitor.audit('tournament-open');
  await visitor.confirm('Report the name', 'Report');
  await visitor.reads('Your report has gone');

  const moderator = await club.open(await club.enrol('Nelson', 'moderator'), '/console');
  await moderator.follow(word);
  await moderator.follow('Rename, list or rate');
  await moderator.type('Name', 'كأس الجمعة');
  await moderator.page.getByLabel('List it').check();
  await moderator.press('Save');
  await visitor.reaches('كأس الجمعة');
  await moderator.press('Remove players');
  await moderator.confirm(/^Remove: /, 'Remove');
  await visitor.reads('You have been removed from this tournament.');
  await moderator.confirm('Cancel the tournament');
  await moderator.reads('Cancelled on');
  await moderator.open('/console/log');
  await expect(moderator.page.locator('.deed').filter({ hasText: 'كأس الجمعة' })).toHaveText([
    /^Tournament cancelled/,
    /^Removed from a tournament/,
    /^Tournament changed/,
  ]);
});

test('a best of three fits a small phone in Russian, and tells how each battle ended', async ({ club }) => {
  const t = speak('ru');
  const phone = { ...PHONE, locale: 'ru' };
  const members = [await club.enrol('Анна', 'moderator'), await club.enrol('Щ'.repeat(20))];
  const cup = await club.hold(members[0], { name: 'Ж'.repeat(60), format: 'knockout', best_of: 3 });
  const [anna, rival] = [
    await club.open(members[0], '/tournaments/new', phone),
    await club.open(members[1], cup.route, phone),
  ];
  async function look(visitor, screen, words) {
    await visitor.reads(words);
    await expectRussian(visitor, screen);
    await visitor.audit(`ru-${screen}`);
  }
  await look(anna, 'tournament-form', t('tournament.make.listed'));
  await anna.open('/tournaments');
  await look(anna, 'tournaments', t('arena.daily_arena'));
  await anna.open(cup.route);
  await anna.reaches(cup.name);
  for (const player of [anna, rival]) {
    await player.press(t('tournament.join'));
    await player.reads(t('tournament.you.entered'));
  }
  await anna.confirm(t('organiser.start'));
  for (const player of [anna, rival]) await player.press(t('placement.ready'));
  await rival.confirm(t('resign.action'));
  await rival.reads(t('entry.last.lost', { name: 'Анна' }));
  await look(anna, 'next-of-series', t('entry.series', { best: 3, yours: 1, theirs: 0 }));
  for (const player of [anna, rival]) await player.press(t('placement.ready'));
  await rival.confirm(t('resign.action'));
  await anna.reads(t('entry.finished'));
  await anna.follow(t('entry.open'));
  await look(anna, 'podium', t('tournament.podium'));
  await anna.follow(t('tournament.battles.all'));
  await expect(standings(anna)).toHaveCount(2);
  await anna.open('/player/Анна');
  await look(anna, 'trophies', t('profile.trophies'));
});
