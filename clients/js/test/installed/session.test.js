import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PASSWORD, account, deepsix, lossyRelay, open, serve } from './support.js';

const next = (session, type) => new Promise((resolve) => session.on(type, resolve));

test('a command whose reply is lost takes effect once', async (context) => {
  const server = await serve(context);
  const relay = await lossyRelay(context, server);
  const [ada, bob] = [await account(relay, 'ada'), await account(server, 'bob')];
  const [session, other] = [await open(context, ada, { quietMs: 600_000 }), await open(context, bob)];
  async function unanswered(send) {
    const { losses } = relay;
    relay.loseReply();
    const reply = await send();
    assert.equal(relay.losses, losses + 1);
    return reply;
  }

  const { code } = await unanswered(() => session.roomCreate({ days: 1 }));
  const { match } = await unanswered(() => session.botStart({ level: 'easy', parked: true }));
  await unanswered(() => session.ready(session.view(match)));
  await unanswered(async () => session.fire(await session.nextMove(match), ['A1']));
  assert.equal((await session.nextMove(match)).owed.step, 1);
  const { challenge } = await unanswered(() => session.challenge(bob.player.id));
  await unanswered(() => session.challengeCancel(challenge));
  const theirs = await other.challenge(ada.player.id, { days: 3 });
  await session.until(() => session.challenges.length);
  const accepted = await unanswered(() => session.challengeAccept(theirs.challenge));
  await unanswered(() => assert.rejects(session.say(accepted.match, 'good_luck'), deepsix.LinkError));

  const { matches, rooms } = await ada.ownMatches();
  assert.deepEqual(matches.map(({ id }) => id).sort(), [match, accepted.match].sort());
  assert.deepEqual(
    rooms.map((room) => room.code),
    [code],
  );
});

test('a search and a watch outlast a restart', async (context) => {
  const server = await serve(context);
  const [seeker, player] = await Promise.all(
    ['ada', 'bob'].map(async (name) => open(context, await account(server, name))),
  );
  const { match } = await player.botStart({ level: 'easy' });
  const watched = await seeker.watch(match);
  await assert.rejects(seeker.watch('nothing'), { code: 'not_found' });
  await seeker.queueJoin({ ruleset: 'salvo' });
  await Promise.all([next(seeker, 'disconnected'), server.stop('SIGKILL')]);
  await server.start();

  await player.resign(match);
  await seeker.until(() => watched.ended);
  await player.queueJoin({ ruleset: 'salvo' });
  assert.equal((await seeker.nextMatch()).opponent.name, 'bob');
});

test('a key plays until it is revoked', async (context) => {
  const server = await serve(context);
  const owner = new deepsix.Api(server.url);
  const { player } = await owner.signInOrRegister('ada', PASSWORD);
  assert.deepEqual((await owner.signInOrRegister('ada', PASSWORD)).player, player);
  await assert.rejects(owner.signInOrRegister('ada', 'another password'), { code: 'bad_credentials' });

  const { id, token } = await owner.addKey('bot', PASSWORD);
  const session = await open(context, new deepsix.Api(server.url, { token }));
  assert.deepEqual(session.player, player);
  await Promise.all([assert.rejects(session.nextMatch(), { code: 'unauthorized' }), owner.revokeKey(id)]);
  await assert.rejects(session.ping(), deepsix.RefusedError);
});

test('a session gives up on a server that stays away, if it is told to', async (context) => {
  const server = await serve(context);
  const session = await open(context, await account(server, 'ada'), { giveUpMs: 50 });
  await Promise.all([assert.rejects(session.nextMatch(), /out of reach for 50 ms/), server.stop()]);
});
