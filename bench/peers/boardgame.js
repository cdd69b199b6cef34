// Usage: node boardgame.js PORT

import { createRequire } from 'node:module';

import { place, strike } from './battleship.js';

// The package has no entry points for ES modules.
const require = createRequire(import.meta.url);
/** @type {typeof import('boardgame.io/dist/types/packages/core.js')} */
const { ActivePlayers, INVALID_MOVE } = require('boardgame.io/core');
/** @type {typeof import('boardgame.io/dist/types/packages/server.js')} */
const { Origins, Server } = require('boardgame.io/server');

/**
 * @typedef {object} State
 * @property {(import('./battleship.js').Waters | null)[]} waters
 * @property {{seat: number, at: number, result: string} | null} last
 */
/** @typedef {import('boardgame.io').MoveFn<State>} Move */

/** @type {Move} */
function ready({ G, playerID }, layout) {
  const waters = place(layout);
  if (!waters || G.waters[Number(playerID)]) return INVALID_MOVE;
  G.waters[Number(playerID)] = waters;
}

/** @type {Move} */
function fire({ G, playerID, events }, at) {
  const seat = Number(playerID);
  const target = G.waters[1 - seat];
  const result = target && strike(target, at);
  if (!result) return INVALID_MOVE;
  G.last = { seat, at, result };
  if (target.afloat === 0) events.endGame({ winner: seat });
  else if (result === 'miss') events.endTurn();
}

/** @type {Move} */
function resign({ playerID, events }) {
  events.endGame({ winner: 1 - Number(playerID) });
}

/** @type {import('boardgame.io').Game<State>} */
const battleship = {
  name: 'battleship',
  disableUndo: true,
  setup: () => ({ waters: [null, null], last: null }),
  // Like the other servers, it sends the last shot rather than both grids.
  playerView: ({ G }) => ({ last: G.last }),
  phases: {
    placement: {
      start: true,
      next: 'battle',
      turn: { activePlayers: ActivePlayers.ALL },
      moves: { ready: { move: ready, client: false, redact: true, ignoreStaleStateID: true } },
      endIf: ({ G }) => G.waters.every(Boolean),
    },
    battle: { moves: { fire: { move: fire, client: false }, resign } },
  },
};

const server = Server({ games: [battleship], origins: [Origins.LOCALHOST] });
// `run` takes no host, and would listen on every interface.
const listen = server.app.listen.bind(server.app);
Object.assign(server.app, {
  listen: (/** @type {number} */ port, /** @type {() => void} */ listening) => listen(port, '127.0.0.1', listening),
});
await server.run(Number(process.argv[2]));
