// Usage: node colyseus.js PORT [--no-pings]

import { Room, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';

import { place, strike } from './battleship.js';

/** @typedef {import('@colyseus/core').Client} Client */

const TURN_MS = 30_000;

// Moves are messages, not synchronised state, which would hold each one until the next patch.
class Battleship extends Room {
  maxClients = 2;
  // With no state to patch, this only drives the room's clock. The default would wake each room 20 times a second.
  patchRate = 1000;
  /** @type {(import('./battleship.js').Waters | null)[]} */
  waters = [null, null];
  /** @type {number | null} */
  turn = null;
  seq = 0;
  /** @type {import('@colyseus/core').Delayed | undefined} */
  timer;

  onCreate() {
    this.onMessage('ready', (client, layout, reply) => (this.ready(client, layout) ? this.seq : reply.reject()));
    this.onMessage('fire', (client, at, reply) => (this.fire(client, at) ? this.seq : reply.reject()));
    this.onMessage('resign', (client, _, reply) => (this.resign(client) ? this.seq : reply.reject()));
  }

  /** @param {Client} client */
  onJoin(client) {
    client.userData = this.clients.length - 1;
  }

  /** @param {Client} client */
  onLeave(client) {
    this.resign(client);
  }

  /** @param {Client} client @param {unknown} layout */
  ready(client, layout) {
    if (this.waters[client.userData]) return false;
    this.waters[client.userData] = place(layout);
    if (this.waters.every(Boolean)) {
      this.timer = this.clock.setInterval(() => this.announce('timed_out', 1 - Number(this.turn), {}), TURN_MS);
      this.announce('started', Math.round(Math.random()), {});
    }
    return this.waters[client.userData] !== null;
  }

  /** @param {Client} client @param {unknown} at */
  fire({ userData: seat }, at) {
    const target = this.waters[1 - seat];
    const result = target && this.turn === seat && strike(target, at);
    if (!result) return false;
    if (target.afloat === 0) this.announce('ended', null, { seat, at, result, winner: seat });
    else this.announce('fired', result === 'miss' ? 1 - seat : seat, { seat, at, result });
    return true;
  }

  /** @param {Client} client */
  resign(client) {
    if (this.turn === null) return false;
    this.announce('ended', null, { winner: 1 - client.userData });
    return true;
  }

  /** @param {string} kind @param {number | null} turn who fires next, or null at the end @param {object} details */
  announce(kind, turn, details) {
    this.turn = turn;
    if (turn === null) this.timer?.clear();
    else this.timer?.reset();
    this.broadcast(kind, { seq: ++this.seq, turn, deadline: Date.now() + TURN_MS, ...details });
  }
}

const [port, flag] = process.argv.slice(2);
const transport = new WebSocketTransport(flag === '--no-pings' ? { pingInterval: 0 } : {});
const server = new Server({ transport, greet: false });
server.define('battleship', Battleship);
await server.listen(Number(port), '127.0.0.1');
