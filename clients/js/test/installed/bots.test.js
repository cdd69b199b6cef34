import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SKIRMISH, account, deepsix, inOrder, lossyRelay, open, play, serve } from './support.js';

test('two bots play a ranked match through a kill -9 of the server', async (context) => {
  const server = await serve(context);
  const [ada, bob] = [await account(server, 'ada'), await account(server, 'bob')];
  let restarted;
  function sabotage(view) {
    if (view.owed.step === 5) restarted ??= server.stop('SIGKILL').then(() => server.start());
    return inOrder(view);
  }
  const plan = { queue: { ruleset: 'classic' }, matches: 1 };
  const [[one], [other]] = await Promise.all([play(context, ada, sabotage, plan), play(context, bob, inOrder, plan)]);
  await restarted;

  assert.deepEqual([one.id, one.created.mode, one.ended.reason], [other.id, 'ranked', 'sunk']);
  assert.deepEqual([one.result, other.result].sort(), ['lost', 'won']);
  assert.deepEqual([one.seals, other.seals], [true, true]);
  const kinds = one.events.map(({ kind }) => kind);
  assert.deepEqual([kinds.includes('resumed'), kinds.includes('timed_out')], [true, false]);
  assert.equal((await ada.profile('ada')).ratings.classic.rating, one.rating.after);
});

test('a bot accepts the challenges that it likes, and plays them at once', async (context) => {
  const server = await serve(context);
  const host = await account(server, 'host');
  const rivals = await Promise.all(['ada', 'bob', 'cyd', 'dee'].map((name) => account(server, name)));
  const sessions = await Promise.all(rivals.map((api) => open(context, api)));
  const terms = [{ rules: { grid: 12 } }, { rules: SKIRMISH }, { rules: SKIRMISH }, { rules: SKIRMISH, days: 1 }];
  const declined = new Promise((resolve) => sessions[0].on('challenge_closed', resolve));
  for (const [index, session] of sessions.entries()) await session.challenge(host.player.id, terms[index]);

  const hosting = play(context, host, inOrder, { challenges: ({ rules }) => rules.grid === 7, matches: 3 });
  // No rival seals before all three matches have begun.
  await Promise.all(sessions.slice(1).map((session) => session.until(() => session.views.length)));
  assert.equal((await host.ownMatches()).matches.length, 3);
  await Promise.all(rivals.slice(1).map((api) => play(context, api, inOrder)));

  const outcomes = (await hosting).map(({ opponent, ended, seals }) => `${opponent.name} ${ended.reason} ${seals}`);
  assert.deepEqual(outcomes.sort(), ['bob sunk true', 'cyd sunk true', 'dee sunk true']);
  assert.equal((await declined).outcome, 'declined');
});

test("a bot keeps a wanted challenge beside the same player's unwanted one", async (context) => {
  const server = await serve(context);
  const [host, ada] = [await account(server, 'host'), await account(server, 'ada')];
  const session = await open(context, ada);
  for (const rules of [{ grid: 8 }, SKIRMISH]) await session.challenge(host.player.id, { rules });
  await assert.rejects(play(context, host, inOrder, { challenges: async () => false }), /must not be async/);

  const hosting = play(context, host, inOrder, { challenges: ({ rules }) => rules.grid === 7, matches: 1 });
  await session.until(() => session.views.length);
  await play(context, ada, inOrder);
  assert.equal((await hosting)[0].rules.grid, 7);
});

test("a match of days doesn't keep a bot from the queue, and its last report is awaited", async (context) => {
  const server = await serve(context);
  const [ada, bob] = [await account(server, 'ada'), await account(server, 'bob')];
  const [idler, host] = [await open(context, await account(server, 'idler')), await open(context, ada)];
  const { challenge } = await idler.challenge(ada.player.id, { days: 3 });
  await host.challengeAccept(challenge);

  const plan = { queue: { ruleset: 'salvo', rated: false }, matches: 1 };
  async function onResult({ opponent }) {
    await ada.me();
    throw new Error(`could not save the match with ${opponent.name}`);
  }
  const failure = assert.rejects(play(context, ada, inOrder, { ...plan, onResult }), /the match with bob/);
  await Promise.all([failure, play(context, bob, inOrder, plan)]);
});

test('a bot stops at a broken seal', async (context) => {
  const server = await serve(context);
  const ada = await account(server, 'ada');
  await (await open(context, ada)).botStart({ level: 'easy', rules: SKIRMISH });
  const relay = await lossyRelay(context, server);
  relay.rewrite = (text) => text.replace(/"salt":"[0-9a-f]{64}"/g, `"salt":"${'0'.repeat(64)}"`);
  const api = new deepsix.Api(relay.url, { token: ada.token });
  await assert.rejects(play(context, api, inOrder), deepsix.BrokenSealError);
});

test('bots play a knockout to its end', async (context) => {
  const server = await serve(context);
  const bots = await Promise.all(['ada', 'bob', 'cyd'].map((name) => account(server, name)));
  const starts = Date.now() + 3_600_000;
  const cup = { name: 'Cup', format: 'knockout', rules: SKIRMISH, bots: true, starts };
  const { id, code } = (await bots[0].createTournament(cup)).tournament;
  const onlookers = await Promise.all(bots.map((api) => open(context, api)));
  const playing = Promise.all(bots.map((api) => play(context, api, inOrder, { tournaments: [code] })));
  await Promise.all(onlookers.map((session) => session.until(() => session.entries.length)));
  await bots[0].startTournament(id);

  const results = (await playing).flat().map(({ result, created }) => `${result} ${created.tournament}`);
  assert.deepEqual(results.sort(), [`lost ${id}`, `lost ${id}`, `won ${id}`, `won ${id}`]);
  assert.equal((await bots[0].tournament(id)).tournament.state, 'finished');
});

test('a bot brings its own layout, and uses radar and weapons', async (context) => {
  const api = await account(await serve(context), 'ada');
  const rules = { grid: 7, fleet: [4, 3, 3, 2], advanced: true, shots: 'one_shot' };
  await (await open(context, api)).botStart({ level: 'easy', rules });
  const ships = rules.fleet.map((len, row) => ({ at: `A${row + 1}`, len, dir: 'across' }));
  const layout = { ships, mine: 'G7', aa: 3 };
  async function arm({ enemy, affordable }) {
    if (!enemy.scans.length && affordable.includes('radar')) return { radar: 'D4' };
    return { at: enemy.open[0], weapon: affordable.includes('bomber') ? 'bomber' : 'cannon' };
  }
  const [view] = await play(context, api, arm, {}, { layout: () => layout });
  assert.deepEqual([view.own.layout, view.enemy.scans.length, view.seals], [layout, 1, true]);
  assert.match(JSON.stringify(view.events), /"weapon":"bomber"/);
});

test('a faulty function stops the bot with an error that names the fault', async (context) => {
  const api = await account(await serve(context), 'ada');
  const { match } = await (await open(context, api)).botStart({ level: 'easy', rules: SKIRMISH });
  for (const [strategy, options, words] of [
    [inOrder, { layout: () => ({ ships: [] }) }, /refused the layout \{"ships":\[\]\}.*wrong_fleet/],
    [() => 'Z9', {}, /refused the move "Z9".*off_grid/],
    [() => ['A1', 'A2'], {}, /wrong_shot_count/],
    [() => {}, {}, /undefined is not a square/],
    [() => Promise.reject(new Error('no idea')), {}, /choosing a move threw: no idea/],
  ]) {
    const error = await play(context, api, strategy, {}, options).catch((error) => error);
    assert.ok(error instanceof deepsix.BotError);
    assert.match(error.message, words);
    assert.equal(error.match, match);
  }
  await assert.rejects(play(context, api, inOrder, { tournaments: ['000000'] }), { reason: 'no_such_tournament' });
});

test('a bot that thinks through a restore moves on the board as it now is', async (context) => {
  const server = await serve(context);
  const api = await account(server, 'ada');
  const session = await open(context, api);
  await session.botStart({ level: 'easy', rules: { grid: 7, fleet: [4, 3, 3, 2] } });
  session.close();
  const steps = [];
  async function forgetful(view) {
    const asked = steps.push(view.owed.step);
    if (asked === 2) server.backUp();
    if (asked === 4) await server.restore();
    return inOrder(view);
  }
  const views = await play(context, api, forgetful);
  assert.deepEqual(steps.slice(0, 6), [0, 1, 2, 3, 1, 2]);
  assert.deepEqual(
    views.map(({ seals }) => seals),
    [true],
  );
});
