import { PHONE, expect, test } from './support/fixtures.js';
import { engage, twoAccounts } from './support/visitor.js';
import { Wire } from './support/wire.js';

const SEARCHING = 'You are looking for an opponent.';

/** Counts the tones that the page plays, by their shape. The call to battle is the only triangle. */
function recordTones({ page }) {
  return page.evaluateHandle(() => {
    const shapes = [];
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function () {
      shapes.push(this.type);
      start.call(this);
    };
    return shapes;
  });
}

test('a player in a battle with the computer is paired, plays ranked, and returns to it', async ({ visit }) => {
  const [anna, boris] = await twoAccounts(visit, PHONE);
  const tones = await recordTones(anna);
  await anna.press('Play ranked');
  await anna.press('Play the computer meanwhile');
  await anna.ready();
  await anna.shoot('A1');
  await anna.reads(SEARCHING);
  await anna.audit('meanwhile');
  const pastime = anna.route;
  expect(await tones.jsonValue()).not.toContain('triangle');

  await boris.press('Play ranked');
  await anna.reads('Ranked · Classic');
  expect(await tones.jsonValue()).toContain('triangle');
  await engage([anna, boris]);
  await boris.confirm('Resign');
  await anna.reads('1662 +162');
  await anna.page.reload();
  await expect(anna.page.locator('.result .primary')).toHaveText('Back to your other battle');
  await anna.follow('Back to your other battle');
  await expect(anna.square('A1')).toHaveAttribute('aria-label', /miss|hit/);
  expect(anna.route).toBe(pastime);
  await anna.shoot('C3');

  // The next search takes up the same battle.
  await anna.follow('Deepsix');
  await anna.press('Find an opponent');
  await anna.press('Back to the computer meanwhile');
  await anna.reaches('Your turn');
  expect(anna.route).toBe(pastime);
  await anna.press('Stop searching');
  await expect(anna.page.getByText(SEARCHING)).toBeHidden();
  await anna.confirm('Find an opponent meanwhile', 'Play ranked');
  await anna.reads(SEARCHING);
  await anna.shoot('E5');
});

test('a player who is paired just as they ask for the computer gets the opponent', async ({ visit }) => {
  const [seeker, rival] = [await visit(), await visit()];
  const wire = await Wire.tap(seeker.page);
  await seeker.press('Find an opponent');
  const release = wire.hold('bot_start');
  await seeker.press('Play the computer meanwhile');
  await expect.poll(() => wire.commands('bot_start')).toHaveLength(1);
  await rival.press('Find an opponent');
  await seeker.reaches('Place your fleet');
  release();
  await engage([seeker, rival]);
  await seeker.reads('Casual · Classic');
  await expect(seeker.page.locator('.toast')).toHaveCount(0);
});

test('a player who is paired while cut off still has the way back', async ({ visit }) => {
  const [seeker, rival] = [await visit(), await visit()];
  const wire = await Wire.tap(seeker.page);
  await seeker.press('Play the computer');
  await seeker.ready();
  await seeker.confirm('Find an opponent meanwhile', 'Find an opponent');
  await seeker.reads(SEARCHING);
  wire.loseReplies();
  await rival.press('Find an opponent');
  await rival.reaches('Place your fleet');
  await wire.drop();
  await seeker.reads('Casual · Classic');
  await rival.confirm('Leave');
  await seeker.follow('Back to your other battle');
  await seeker.shoot('A1');
});

test('a wide search is remembered, and is as wide after a restart', async ({ visit, server }) => {
  const [anna, boris] = await twoAccounts(visit);
  await anna.tick('Salvo');
  await anna.page.getByLabel('Ranked, or else casual').check();
  const wire = await Wire.tap(anna.page);
  await anna.press('Play ranked');
  await anna.reads('Ranked or casual · Classic, Salvo');
  anna.expectOutage();
  boris.expectOutage();
  await server.stop();
  await server.start();
  await expect.poll(() => wire.commands('queue_join').length).toBeGreaterThan(1);

  await boris.tick('Salvo');
  await boris.tick('Classic', false);
  await boris.press('Play ranked');
  await anna.reads('Ranked · Salvo');
  for (const command of wire.commands('queue_join'))
    expect(command).toMatchObject({ rulesets: ['classic', 'salvo'], rated: true, or_casual: true });
});

test('an untimed battle is set aside for another, and is found again on the front page', async ({ visit }) => {
  const player = await visit();
  await player.press('Play the computer');
  await player.ready();
  await player.shoot('A1');
  const first = player.route;
  await player.open('/campaign');
  await player.confirm('Set sail', 'Set it aside and go on');
  await player.confirm('Leave');
  await player.follow('Back to port');
  await expect(player.rows('Your battles')).toHaveText([/^Computer \(medium\)Your move/]);
  await player.follow('Open');
  await player.shoot('C3');
  expect(player.route).toBe(first);
});
