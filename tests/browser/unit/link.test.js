import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Link } from '../../../crates/server/web/client/link.js';

const TICK_MS = 10;

/** A link to a pretend server, on virtual time. `network` is `up`, `silent` (nothing returns) or `refusing`. */
async function connected(context, { hurried, random = 0.999 }) {
  context.mock.timers.enable({ apis: ['setTimeout'] });
  context.mock.method(Math, 'random', () => random);
  const world = { network: 'up', delayMs: 0, sockets: [], losses: 0 };
  const later = (action) => setTimeout(action, world.delayMs);
  function open() {
    const socket = {
      dead: world.network !== 'up',
      close() {},
      send(text) {
        const type = JSON.parse(text).type === 'hello' ? 'welcome' : 'ok';
        if (!socket.dead) later(() => socket.onmessage?.({ data: JSON.stringify({ type }) }));
      },
    };
    world.sockets.push(socket);
    if (world.network === 'up') later(() => socket.onopen?.());
    if (world.network === 'refusing') later(() => socket.onclose?.());
    return socket;
  }
  const probe = () =>
    new Promise((resolve) => {
      const { network } = world;
      if (network !== 'silent') later(() => resolve(network === 'up'));
    });
  const link = new Link({ open, probe, received() {}, lost: () => world.losses++ });

  /** Lets time pass until the condition holds. @returns how long that took */
  async function until(condition, limitMs = 120_000) {
    let ms = 0;
    for (; !condition() && ms < limitMs; ms += TICK_MS) {
      context.mock.timers.tick(TICK_MS);
      await new Promise(setImmediate);
    }
    return ms;
  }
  function fail(network) {
    world.network = network;
    const socket = world.sockets.at(-1);
    socket.dead = true;
    if (network === 'refusing') socket.onclose();
  }
  link.hurried = hurried;
  link.start('token');
  await until(() => link.online);
  return { link, world, until, fail, wait: (ms) => until(() => false, ms) };
}

test('a quiet link that works is kept', async (context) => {
  const { world, wait } = await connected(context, { hurried: true });
  world.delayMs = 2000;
  await wait(60_000);
  assert.deepEqual([world.losses, world.sockets.length], [0, 1]);
});

test('in a timed battle a silent link is noticed within 6 seconds', async (context) => {
  const { world, until, fail } = await connected(context, { hurried: true });
  fail('silent');
  assert.ok((await until(() => world.losses)) <= 6000);
});

test('in a timed battle an unanswered command is noticed within 3 seconds, whatever follows it', async (context) => {
  const { link, world, until, fail, wait } = await connected(context, { hurried: true });
  fail('silent');
  link.send({ type: 'fire' });
  await wait(2000);
  link.send({ type: 'say' });
  assert.ok((await until(() => world.losses)) <= 1000);
});

test('a battle that begins shortens the wait that was running', async (context) => {
  const { link, world, until, fail, wait } = await connected(context, { hurried: false });
  fail('silent');
  await wait(7000);
  assert.equal(world.losses, 0);
  link.hurried = true;
  assert.ok((await until(() => world.losses)) <= 6000);
});

test('a check finds a dead link in a second, and keeps a live one', async (context) => {
  const { link, world, until, fail, wait } = await connected(context, { hurried: false });
  link.check();
  await wait(5000);
  assert.equal(world.losses, 0);
  fail('silent');
  link.check();
  assert.ok((await until(() => world.losses)) <= 1000);
});

for (const network of ['refusing', 'silent']) {
  test(`the link is back within 5 seconds of a ${network} server, and tries one socket meanwhile`, async (context) => {
    const { link, world, until, fail, wait } = await connected(context, { hurried: true });
    for (const outageMs of [400, 1000, 3000, 3900, 4500, 9000, 61_000]) {
      const before = world.sockets.length;
      fail(network);
      await until(() => !link.online);
      await wait(outageMs);
      assert.equal(world.sockets.length, before + 1);
      world.network = 'up';
      assert.ok((await until(() => link.online)) <= 5000, `after ${outageMs} ms`);
    }
  });
}

test('a link too slow for the first try connects on the next', async (context) => {
  const { link, world, until } = await connected(context, { hurried: false });
  world.delayMs = 3000;
  link.start('token');
  await until(() => link.online);
  assert.deepEqual([link.online, world.losses], [true, 1]);
});
