// These tests run on the packed package, which clients/js/check installs in $INSTALLED.
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { listenOnLoopback } from '../../../../tests/browser/support/loopback.js';
import { Server } from '../../../../tests/browser/support/server.js';

export const INSTALLED = process.env.INSTALLED;
if (!INSTALLED) throw new Error('Run these tests through clients/js/check.');

export const PACKAGE = join(INSTALLED, 'node_modules/deepsix-client');
export const PASSWORD = 'a long password';
export const deepsix = await import(pathToFileURL(join(INSTALLED, 'entry.js')));

/** Small and untimed, for a quick match that a slow machine can't lose on time. */
export const SKIRMISH = { grid: 7, fleet: [3, 2] };

export const inOrder = ({ enemy, shots }) => enemy.open.slice(0, shots);

/** A server with the default rates. */
export async function serve(context) {
  const server = new Server([]);
  context.after(() => server.dispose());
  await server.start();
  return server;
}

export async function account({ url }, name) {
  const api = new deepsix.Api(url);
  const { player } = await api.register(name, PASSWORD, { bot: true });
  return Object.assign(api, { player });
}

export async function open(context, api, options) {
  const session = await deepsix.Session.open(api, { retryMs: 20, ...options });
  context.after(() => session.close());
  return session;
}

/** Plays a plan, and stops with the test at the latest. @returns the ended matches' views */
export async function play(context, api, strategy, plan, options) {
  const views = [];
  const onResult = (view) => views.push(view);
  await new deepsix.Bot(api, strategy, options).play({ signal: context.signal, onResult, ...plan });
  return views;
}

/** Stands before the server. After `loseReply` it breaks the socket in place of passing on the next `ok`. `rewrite` must keep lengths. */
export async function lossyRelay(context, server) {
  const relay = { losses: 0, loseReply: () => (isArmed = true), rewrite: (text) => text };
  let isArmed = false;
  const listener = createServer((client) => {
    const upstream = connect(new URL(server.url).port, '127.0.0.1');
    const cut = () => [client, upstream].forEach((socket) => socket.destroy());
    for (const socket of [client, upstream]) socket.on('error', cut).on('close', cut);
    client.pipe(upstream);
    upstream.on('data', (chunk) => {
      if (!isArmed || !chunk.includes('"type":"ok"'))
        return client.write(relay.rewrite(chunk.toString('latin1')), 'latin1');
      isArmed = false;
      relay.losses++;
      cut();
    });
  });
  const { origin, close } = await listenOnLoopback(listener);
  context.after(close);
  return Object.assign(relay, { url: origin });
}
