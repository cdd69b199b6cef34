import { speak } from './support/catalogues.js';
import { Club } from './support/club.js';
import { PHONE, test as base, expect } from './support/fixtures.js';
import { expectRussian } from './support/russian.js';
import { fire, inRows, playOut, squaresInRows } from './support/skirmish.js';
import { PASSWORD, SHIP } from './support/visitor.js';

const test = base.extend({ club: ({ server, visit }, use) => use(new Club(server, visit)) });

const FLEET = [5, 4, 3, 3, 2];
const RESIGN = { type: 'resign' };
const LOCAL = { type: 'local_start', first: 0 };
const POSITIONS = /\/analysis\/\d+$/;
const ENEMY = 'Enemy waters';

const singly = (squares) => squares.map((at) => fire(at));
const percent = (chance) => `${Math.round(100 * chance)}%`;
const judged = ({ page }, text) => page.locator('.judgement tbody tr').filter({ hasText: text });
const refusal = (status, code, reason, headers) => (route) =>
  route.fulfill({ status, headers, json: { code, reason } });

/** Anna finds a ship and wanders off. Boris misses as often as she does, and then never again. */
function rankedBattle(visitor, anna, boris) {
  const side = ({ token }, squares) => ({
    token,
    enter: { type: 'queue_join', ruleset: 'classic' },
    layout: inRows(FLEET),
    moves: singly(squares),
  });
  const misses = ['E6', 'F5', 'G4', 'F7', 'G8', 'H5', 'H7', 'D8', 'G2', 'I6'];
  return playOut(visitor, [
    side(anna, ['C3', 'J10', 'J9', 'J8', 'J7', 'J6', 'J5', 'J4', 'J3', 'J2', 'J1', 'I1']),
    side(boris, [...misses, ...squaresInRows(FLEET)]),
  ]);
}

/** A private battle that the host opens, unless both fire at once. */
function roomBattle(visitor, [host, guest], rules, moves) {
  const layout = inRows(FLEET);
  return playOut(visitor, [
    { token: host.token, enter: { type: 'room_create', rules, first: 0 }, layout, moves: moves[0] },
    { token: guest.token, enter: { type: 'room_join' }, layout, moves: moves[1] },
  ]);
}

test('a loser goes from the result to the review, tries a costly shot, and sees its heat map', async ({
  club,
  visit,
}) => {
  const members = [await club.enrol('Anna'), await club.enrol('Boris')];
  const onlooker = await visit();
  const match = await rankedBattle(onlooker, ...members);
  const { seats, shots } = await club.call(null, 'GET', `/matches/${match}/analysis`);
  const own = seats.find(({ hits }) => hits === 1);
  const worst = shots[own.costliest[0]];
  const [{ best, squares }] = (await club.call(null, 'GET', `/matches/${match}/analysis/${worst.seq}`)).shooters;

  const anna = await club.open(members[0], `/match/${match}`, { ...PHONE, settling: true });
  const { page } = anna;
  await anna.reaches('Defeat');
  expect(
    await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name)),
  ).not.toContainEqual(expect.stringContaining('/review/'));
  await anna.follow('Review');
  const verdict = /^Boris aimed better, with an accuracy of \d+ against your \d+, .* luckier|^You were unlucky/;
  await anna.reads(verdict);
  await page.reload();
  await anna.reads(verdict);
  const figures = page.locator('.figures > div').first();
  await expect(figures).toContainText(`AnnayouAccuracy${Math.round(own.accuracy)}Luck`);
  await expect(figures).toContainText(`1 hit, about ${Math.round(own.expected_hits)} expected`);
  await expect(page.getByRole('img', { name: /Boris: 0 by halfway, and 17 of 17/ })).toBeVisible();
  const costly = page.locator('.costliest li').first();
  await expect(costly).toContainText(`: ${worst.at} Loose`);
  await expect(costly).not.toContainText(worst.best.at);
  await anna.audit('review');

  const trial = costly.getByRole('link', { name: 'Try this position' });
  await trial.click();
  await anna.reaches('Where would you fire?');
  expect(await anna.squares(ENEMY, /hit$/)).toEqual(['C3']);
  expect(await anna.squares(ENEMY, SHIP)).toEqual([]);
  expect(await anna.squares(ENEMY, /chance|best|played/)).toEqual([]);
  expect((await anna.chart())[worst.at]).toBe(`${worst.at}, open`);
  await expect(page.locator('.sea :is(.ship, text)')).toHaveCount(0);
  await anna.audit('review-try');
  await anna.square('C3').tap();
  await anna.reads('That square is known already.');
  await anna.square(best.at).dblclick();
  await expect(judged(anna, 'Your pick')).toHaveText(`Your pick: ${best.at}${percent(best.chance)}Best`);
  await expect(judged(anna, 'Played')).toHaveText(`Played: ${worst.at}${percent(worst.chance)}Loose`);
  await expect(judged(anna, 'Best square')).toContainText(best.at);
  await anna.audit('review-tried');
  await anna.square('A10').click({ trial: true });
  await anna.square('A10').press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect(judged(anna, 'Your pick')).toContainText(`B10${percent(squares.find(({ at }) => at === 'B10').chance)}`);

  await page.goBack();
  await expect(trial).toBeFocused();
  await expect(trial).toBeInViewport();
  await costly.getByRole('link', { name: 'Heat map' }).click();
  await expect(judged(anna, 'Played')).toContainText(worst.at);
  await page.reload();
  await expect(anna.square(worst.at, 'Boris').filter({ visible: true })).toHaveAccessibleName(
    `${worst.at}, ${percent(worst.chance)} chance, played`,
  );
  await expect(page.getByRole('gridcell', { name: /best square/ })).toHaveAttribute('data-at', best.at);
  await expect(page.locator('.chance text')).toHaveCount(squares.length);
  await anna.audit('replay-heat');

  // The plain grids show what the move did, so the position to try is that of the next.
  await page.getByRole('switch', { name: 'Heat map' }).uncheck();
  await expect(page.getByRole('grid')).toHaveCount(2);
  await anna.press('Try this position');
  await anna.reads('Boris to move');
  expect(anna.route).toBe(`/review/${match}/try/${worst.seq + 1}/${1 - worst.seat}`);

  await onlooker.open(`/replay/${match}`);
  await onlooker.follow('Review');
  await expect(onlooker.page.locator('.verdict')).toHaveText(/^Boris (aimed|won)(?!.*\byou)/);

  await expect.poll(async () => (await club.call(null, 'GET', '/players/Anna/accuracy')).points.length).toBe(1);
  await onlooker.open('/player/Anna');
  await onlooker.reads(`The average over 1 reviewed battle is ${Math.round(own.accuracy)}.`);
  await expect(onlooker.page.getByRole('img', { name: /^Accuracy graph/ })).toBeVisible();
  await onlooker.audit('profile-accuracy');
  onlooker.expectError(/503/);
  await onlooker.page.route('**/accuracy', refusal(503, 'unavailable'));
  await onlooker.open('/player/Boris');
  await onlooker.reaches('Boris');
  await expect(onlooker.page.locator('h2')).toHaveText(['Battles']);
});

test('a heat map keeps up with quick steps through a Salvo with weapons, in Russian on a phone', async ({
  club,
  visit,
}) => {
  const t = speak('ru');
  const members = [await club.enrol('Анна'), await club.enrol('Щ'.repeat(20))];
  const visitor = await visit('/', { ...PHONE, locale: 'ru-RU' });
  const { page } = visitor;
  const row = (number) => fire(...['J', 'K', 'L'].map((column) => `${column}${number}`));
  const bomber = fire({ at: 'B3', weapon: 'bomber' }, 'F8', 'G9');
  const match = await roomBattle(visitor, members, { grid: 12, shots: 'salvo_3', advanced: true }, [
    [row(1), row(2), bomber, row(3), row(4), row(5), RESIGN],
    [row(12), { type: 'radar', at: 'B2' }, row(11), row(10), row(9), row(8), row(7)],
  ]);
  await visitor.open(`/review/${match}`);
  await visitor.reads(t('review.verdict.unfinished'));
  await expectRussian(visitor, 'review');
  await visitor.audit('ru-review');

  const asked = [];
  await page.route(POSITIONS, (route) => void asked.push(route));
  const letThrough = async (count) => {
    await expect.poll(() => asked.length).toBe(count);
    await asked[count - 1].continue();
  };
  await visitor.follow(t('replay.action'));
  await page.getByRole('switch', { name: t('review.heat') }).check();
  await visitor.reads(t('review.heat.no_shot'));
  await visitor.press(t('replay.forward'));
  await expect.poll(() => asked.length).toBe(1);
  for (let move = 2; move <= 4; move++) await visitor.press(t('replay.forward'));
  await letThrough(1);
  // The first move's answer has come by the time that the next is asked for, and is not shown.
  await expect.poll(() => asked.length).toBe(2);
  await visitor.reads(t('review.waiting'));
  await expect(page.locator('.chance')).toHaveCount(0);
  await letThrough(2);
  await expect(judged(visitor, t('review.row.played'))).toContainText(['Бомбы, Б3', 'Е8', 'Ж9']);
  await expect(page.locator('.heat .covered')).toHaveCount(5);
  await expect(page.locator('.chance')).toHaveCount(144 - 6);
  const figure = await page.locator('.chance text').first().boundingBox();
  expect(figure.height).toBeGreaterThan(12);
  // The move after it is fetched ahead.
  await letThrough(3);
  await expectRussian(visitor, 'heat map');
  await visitor.audit('ru-replay-heat');

  await visitor.choose(members[1].name);
  await page.reload();
  await letThrough(4);
  await expect(judged(visitor, t('review.row.played'))).toContainText(['К10', 'Л10', 'М10']);
  await expect(page.getByRole('gridcell', { name: /^Б2, радар насчитал 6, шанс/ })).toBeVisible();

  visitor.expectError(/429/);
  await page.getByRole('slider').fill('2');
  await expect.poll(() => asked.length).toBe(5);
  await refusal(429, 'rate_limited', 'too_often', { 'Retry-After': '30' })(asked[4]);
  await visitor.press(t('action.try_again'));
  await letThrough(6);
  await expect(judged(visitor, t('review.row.played'))).toContainText('Радар, Б2');
  await page.getByRole('slider').fill('4');
  await expect(judged(visitor, 'К10').first()).toBeVisible();
  expect(asked).toHaveLength(6);

  await visitor.press(t('review.try'));
  await page.locator('.armed [data-at=A1]').tap();
  await expect(judged(visitor, t('review.row.pick'))).toContainText('А1');
  await expectRussian(visitor, 'position');
  await visitor.audit('ru-review-tried');
});

test('a review waits, is asked for again, and says what it can of an odd battle', async ({ club, visit }) => {
  const members = [await club.enrol('Anna'), await club.enrol('Boris')];
  const visitor = await visit();
  const { page } = visitor;
  visitor.expectError(/404|503/);
  await visitor.open('/review/00000000-0000-4000-8000-000000000000');
  await visitor.reads('There is no such battle.');
  await visitor.open(`/review/${await roomBattle(visitor, members, {}, [[RESIGN], []])}`);
  await visitor.reads('This battle ended before a shot was fired.');

  const whitewash = await roomBattle(visitor, members, {}, [singly(squaresInRows(FLEET)), []]);
  expect((await club.call(members[1], 'DELETE', '/me', { password: PASSWORD })).status).toBe(204);
  const asked = [];
  await page.route('**/analysis', (route) => void asked.push(route));
  await visitor.open(`/review/${whitewash}`);
  await visitor.reaches('Anna against Deleted player');
  await visitor.reads('Working out the chances…');
  await expect.poll(() => asked.length).toBe(1);
  await refusal(503, 'unavailable')(asked[0]);
  await visitor.press('Try again');
  await expect.poll(() => asked.length).toBe(2);
  await asked[1].continue();
  await visitor.reads('Anna won, and the hits stood at 17 to 0.');
  await expect(page.locator('.figures > div').last()).toHaveText('Deleted playerFired no shots.');
  await page.unroute('**/analysis');
  await visitor.open(`/review/${whitewash}/try/1/0`);
  await visitor.reads('This battle has no such move.');

  // A private battle is in its player's own graph, and in nobody else's view of it.
  await expect.poll(async () => (await club.call(members[0], 'GET', '/players/Anna/accuracy')).points.length).toBe(1);
  const anna = await club.open(members[0], '/player/Anna');
  await anna.reads('The average over 1 reviewed battle');
  await Promise.all([page.waitForResponse('**/accuracy'), visitor.open('/player/Anna')]);
  await visitor.reaches('Anna');
  await expect(page.locator('h2')).toHaveText(['Battles']);

  const side = (moves) => ({ token: members[0].token, layout: inRows(FLEET), moves });
  const shared = await playOut(visitor, [
    { ...side(singly(['C3', 'J10', ...squaresInRows(FLEET).filter((at) => at !== 'C3')])), enter: LOCAL },
    side([fire('J10')]),
  ]);
  await anna.page.route('**/analysis', async (route) => {
    const review = await (await route.fetch()).json();
    const shots = review.shots.map((shot) => ({ ...shot, grade: 'brilliant' }));
    await route.fulfill({ json: { ...review, shots, verdict: 'weather' } });
  });
  await anna.open(`/match/${shared}`);
  await anna.follow('Review');
  await anna.reads('Player 1 won, and the hits stood at 17 to 0.');
  await anna.reads(/^Move \d+: J10\s*$/);
  await expect(anna.page.locator('main')).not.toContainText(/brilliant|weather|undefined|NaN/);

  await anna.open('/');
  await anna.press('Play the computer');
  await anna.ready();
  await anna.shoot('A1');
  await visitor.open(anna.route.replace('match', 'review'));
  await visitor.reads('This battle has not ended.');
  await anna.confirm('Resign');
  await anna.page.unroute('**/analysis');
  await anna.follow('Review');
  await anna.reaches(/^Anna against Computer/);
  await anna.reads('No fleet was sunk');
});

test('a moderator goes from a peeking lead to the record, and on to a review', async ({ club, server, visit }) => {
  const members = [await club.enrol('Anna'), await club.enrol('Boris')];
  const moderator = await club.enrol('Nelson', 'moderator');
  await rankedBattle(await visit(), ...members);
  const record = () => club.call(moderator, 'GET', `/admin/players/${members[1].id}`);
  await expect.poll(async () => (await record()).shooting?.battles).toBe(1);

  const nelson = await club.open(moderator, '/console');
  await nelson.reads('Nobody is listed.');
  // It takes dozens of battles to be listed.
  server.sql(`UPDATE shooting SET battles = 30, accuracy_sum = 2148, luck_sum = 91, evidence = 128.9, listed = ${Date.now()}
    WHERE player = (SELECT id FROM players WHERE name = 'Boris');`);
  await nelson.page.reload();
  await nelson.reads('They are leads to look into, not proof');
  await nelson.reads('Evidence 128 · accuracy 72 · luck +3.0 · 30 battles');
  await nelson.audit('console-peeking');
  await nelson.follow('Boris');
  const shooting = nelson.page.locator('section', { hasText: 'Shooting in rated battles' });
  await expect(shooting.locator('dd')).toHaveText(['30', '72', '+3.0', '128']);
  await expect(shooting).toContainText('Listed as a peeking lead.');
  await nelson.audit('console-shooting');
  await nelson.follow('Review');
  await expect(nelson.page.locator('.verdict')).toContainText('Boris');
  await nelson.page.goBack();
  await expect(nelson.page.getByRole('link', { name: 'Review' })).toBeFocused();
});
