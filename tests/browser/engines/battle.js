// One ranked battle with an outage in the middle, in the engine that the argument names. scripts/check-browsers runs it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '../support/server.js';
import { SHIP } from '../support/visitor.js';
import { ENGINES } from './browsers.js';
import { Player } from './player.js';

/** Firefox holds back each WebSocket longer after every failed one. This gives that delay time to pass the limit. */
const OUTAGE_S = 60;
const LIMIT_S = 5;
/** Longer than Firefox's greatest delay, so that a slow return is measured too. */
const RETURN_PATIENCE_MS = 90_000;
const BANNER = '.banner.offline';

const engine = process.argv[2];
const report = (line) => console.log(`${engine}: ${line}`);

async function meet(players) {
  for (const player of players) await player.searchRanked();
  for (const player of players) await player.ready();
  for (const player of players) await player.reads('h1', /Your turn|is aiming/);
}

/** Whoever has the turn fires, the winner at ships unless told to miss, and both must see the shot land. */
async function shoot(winner, loser, { miss = false } = {}) {
  const mover = await winner.until('a turn', async () => {
    for (const player of [winner, loser]) if (await player.has('.armed')) return player;
  });
  const target = mover === winner ? loser : winner;
  const hit = mover === winner && !miss;
  const [at] = hit ? await afloat(target) : await target.squares('Your fleet', /open$/);
  const outcome = hit ? /hit|sunk/ : /miss/;
  await mover.fire(at);
  await mover.sees('Enemy waters', at, outcome);
  await target.sees('Your fleet', at, outcome);
}

/** The squares of a player's ships that have not been struck. */
function afloat(player) {
  return player.squares('Your fleet', new RegExp(`(${SHIP.source})$`));
}

/** Holds the stopped server's port until a page next tries it, and fails that try. */
async function failNextTry(url) {
  const { hostname, port } = new URL(url);
  const listener = createServer((socket) => socket.resetAndDestroy()).listen(Number(port), hostname);
  try {
    await once(listener, 'connection', { signal: AbortSignal.timeout(RETURN_PATIENCE_MS) });
  } catch (error) {
    assert.notEqual(error.name, 'AbortError', 'The pages have stopped trying to reach the server.');
    throw error;
  } finally {
    await once(listener.close(), 'close');
  }
}

/** @returns the seconds that each page took to come back, from the server's being ready */
async function outage(server, players) {
  await server.stop();
  for (const player of players) await player.reads(BANNER, /\S/);
  await sleep(OUTAGE_S * 1000);
  for (const player of players) assert.match(await player.text(BANNER), /\S/, 'The banner went during the outage.');
  // Just after a failed try is the worst moment to return. At any other, a slow page could be in time by luck.
  await failNextTry(server.url);
  // This returns when /readyz answers 200.
  await server.start();
  const ready = performance.now();
  return Promise.all(
    players.map(async (player) => {
      await player.reads(BANNER, /^$/, RETURN_PATIENCE_MS);
      return (performance.now() - ready) / 1000;
    }),
  );
}

async function play(server, players) {
  const [winner, loser] = players;
  const missOnceEach = async () => {
    await shoot(winner, loser, { miss: true });
    await shoot(winner, loser, { miss: true });
  };
  for (const player of players) await player.open(server.url);
  await meet(players);
  await missOnceEach();

  const delays = await outage(server, players);
  const figures = delays.map((seconds) => `${seconds.toFixed(1)} s`).join(' and ');
  report(`after over ${OUTAGE_S} s without a server, the pages were back in ${figures}`);
  await missOnceEach();

  while ((await afloat(loser)).length) await shoot(winner, loser);
  await winner.reads('h1', /^Victory$/);
  await loser.reads('h1', /^Defeat$/);
  const [gain] = await winner.reads('.result', /1662\s\+162/);
  const [loss] = await loser.reads('.result', /1338\s−162/);
  for (const player of players) await player.reads('.result', /The seal held/);
  report(`the battle ended in Victory (${gain}) and Defeat (${loss}), and both seals held`);

  for (const player of players) assert.deepEqual(await player.errors(), [], `${player.name}'s page threw errors.`);
  assert.ok(Math.max(...delays) <= LIMIT_S, `A page took over ${LIMIT_S} s to come back.`);
}

const server = new Server(['--no-rate-limits']);
const home = mkdtempSync(join(tmpdir(), 'deepsix-engine-'));
const players = [];
try {
  await server.start();
  for (const name of ['Anna', 'Boris']) players.push(new Player(name, await ENGINES[engine](mkdtempSync(`${home}/`))));
  report(`version ${(await players[0].driver.getCapabilities()).getBrowserVersion()}`);
  await play(server, players);
  report('passed');
} catch (error) {
  report(`FAILED. ${error instanceof assert.AssertionError ? error.message : error.stack}`);
  process.exitCode = 1;
} finally {
  await Promise.allSettled(players.map(({ driver }) => driver.quit()));
  await server.dispose();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
