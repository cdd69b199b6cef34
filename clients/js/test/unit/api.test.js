import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { listenOnLoopback } from '../../../../tests/browser/support/loopback.js';
import { Admin, Api, LinkError, RefusedError, Session } from '../../src/node.js';

const schema = (name) => JSON.parse(readFileSync(new URL(`../../../../schemas/${name}`, import.meta.url), 'utf8'));

function methodsOf({ prototype }) {
  const members = Object.entries(Object.getOwnPropertyDescriptors(prototype));
  return members.filter(([name, { value }]) => value && name !== 'constructor').map(([name]) => name);
}

/** An Api whose server answers as `handle` does. */
async function mocked(context, handle, options) {
  const { origin, close } = await listenOnLoopback(createServer(handle));
  context.after(close);
  return new Api(`${origin}/games`, options);
}

const answer = (response, status, body, headers) => response.writeHead(status, headers).end(JSON.stringify(body));

async function collect(iterable) {
  const all = [];
  for await (const item of iterable) all.push(item);
  return all;
}

test('the methods call every route in the schema, and no other', async (context) => {
  const called = new Set();
  const api = await mocked(context, ({ method, url }, response) => {
    called.add(`${method} ${url.replace(/\?.*/, '')}`);
    answer(response, 200, { match: {} });
  });
  for (const [target, type] of [
    [api, Api],
    [api.admin, Admin],
  ]) {
    for (const name of methodsOf(type)) {
      const result = target[name](...['x', 'x'].slice(0, target[name].length));
      await (Symbol.asyncIterator in result ? collect(result) : result);
    }
  }
  const routes = Object.entries(schema('openapi.json').paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} /games${path.replace(/\{\w+\}/g, 'x')}`),
  );
  const [lacking, unknown] = [
    routes.filter((route) => !called.has(route)),
    [...called].filter((route) => !routes.includes(route)),
  ];
  assert.deepEqual({ lacking, unknown }, { lacking: [], unknown: [] });
});

test('a session has a method for every command in the schema', () => {
  const { $defs } = schema('protocol.schema.json');
  const typesOf = ({ $ref, allOf = [], properties }) => [
    ...[...($ref ? [$defs[$ref.split('/').at(-1)]] : []), ...allOf].flatMap(typesOf),
    ...[properties?.type?.const ?? properties?.type?.enum ?? []].flat(),
  ];
  const commands = $defs.Command.oneOf.flatMap(typesOf).filter((type) => type !== 'hello');
  assert.equal(commands.length, $defs.Command.oneOf.length - 1);
  const names = commands.map((type) => type.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));
  assert.deepEqual(
    names.filter((name) => !methodsOf(Session).includes(name)),
    [],
  );
});

test('a request carries the token, and escapes its path and query', async (context) => {
  const echo = ({ url, headers }, response) => answer(response, 200, [url, headers.authorization]);
  const api = await mocked(context, echo, { token: 'key' });
  assert.deepEqual(await api.history('a/б', { limit: 5, cursor: null }), [
    '/games/api/v1/players/a%2F%D0%B1/matches?limit=5',
    'Bearer key',
  ]);
  for (const name of ['', '..', undefined]) assert.throws(() => api.profile(name), /needs a name or an id/);
});

test('a refusal has its code, reason, params, status and wait', async (context) => {
  const problem = { code: 'rate_limited', reason: 'too_often', params: { max: 3 }, detail: 'slow down' };
  const api = await mocked(context, (_, response) => answer(response, 429, problem, { 'Retry-After': '2' }));
  const error = await api.lobby().catch((error) => error);
  assert.ok(error instanceof RefusedError);
  assert.deepEqual(
    [error.code, error.reason, error.params, error.status, error.retryAfterMs, error.message],
    ['rate_limited', 'too_often', { max: 3 }, 429, 2000, 'slow down (rate_limited)'],
  );
});

for (const [what, handle, message] of [
  ["a proxy's error page", (_, response) => response.writeHead(502).end('<html>'), /answered 502/],
  ['an answer that is not JSON', (_, response) => response.end('<html>'), /did not answer in JSON/],
  ['a broken connection', (request) => request.socket.destroy(), /no answer from http:/],
]) {
  test(`${what} is a LinkError`, async (context) => {
    const api = await mocked(context, handle);
    await assert.rejects(api.lobby(), (error) => error instanceof LinkError && message.test(error.message));
  });
}

test('a server that never answers is given up', async (context) => {
  const api = await mocked(context, () => {}, { timeoutMs: 20 });
  await assert.rejects(api.lobby(), /timeout/);
  await assert.rejects(collect(api.export()), /timed out/);
});

test('a session says why it cannot open', async (context) => {
  const api = await mocked(context, (_, response) => response.writeHead(404).end(), { token: 'key' });
  await assert.rejects(Session.open(api), { name: 'LinkError', message: /took no WebSocket/ });
  await assert.rejects(Session.open(new Api(api.server)), /has no token/);
  await assert.rejects(Session.open(api, { quietMs: -1 }), /quietMs must be a whole number/);
  await assert.rejects(Session.open(api, { quiet: 1 }), /there is no option quiet/);
  assert.throws(() => new Api('localhost:8080'), /must be an address such as/);
});

test('replays that are cut off go on from the last, and none comes twice', async (context) => {
  const line = (id, ended) => `${JSON.stringify({ match: { id, ended } })}\n`;
  const asked = [];
  let cut;
  const api = await mocked(context, ({ url }, response) => {
    asked.push(url.split('?')[1]);
    if (cut) return response.end(line('b', 20) + line('c', 20) + line('д', 30));
    cut = () => response.destroy();
    response.write(`${line('a', 10)}${line('b', 20)}{"mat`);
  });
  const ids = [];
  for await (const { match } of api.replays('ada', { mode: 'ranked' })) if (ids.push(match.id) === 2) cut();
  assert.deepEqual(ids, ['a', 'b', 'c', 'д']);
  assert.deepEqual(asked, ['mode=ranked', 'mode=ranked&since=20']);
});
