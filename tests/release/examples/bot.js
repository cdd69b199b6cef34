// Plays one ranked match as a bot account, then checks the opponent's seal. It needs no packages.
//
//   DEEPSIX_PASSWORD='a long password' node bot.js http://127.0.0.1:8080 my_bot classic
//
// Node 20 needs `node --experimental-websocket`. Run it again after a crash, and it carries on with the same match.

/** @import { ClientMessage, Event, Next, Reveal, ServerMessage, Ship, Welcome } from '../schemas/protocol.js' */
import { createHash, randomInt } from 'node:crypto';
import { on, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** @type {(reason: string) => never} */
const fail = (reason) => {
  console.error(reason);
  process.exit(1);
};

/** Registers the name, or signs in to it if it is taken.
 * @type {(api: string, name: string, password: string, route?: string) => Promise<string>} */
const signIn = async (api, name, password, route = 'accounts') => {
  const body = JSON.stringify({ name, password, bot: true });
  const headers = { 'Content-Type': 'application/json' };
  const answer = await (await fetch(`${api}/${route}`, { method: 'POST', headers, body })).json();
  return answer.code === 'name_taken' ? signIn(api, name, password, 'tokens') : (answer.token ?? fail(answer.detail));
};

/** @type {(column: number, row: number) => string} */
const square = (column, row) => String.fromCharCode(65 + column) + row;

/** @param {Ship} ship */
function squaresOf({ at, len, dir }) {
  const [column, row] = [at.charCodeAt(0) - 65, Number(at.slice(1))];
  return Array.from({ length: len }, (_, i) => (dir === 'across' ? square(column + i, row) : square(column, row + i)));
}

/** A match is its list of events. */
class Match {
  /** @type {Map<string, boolean>} */ heldShip = new Map();
  /** @type {string[]} */ seals = [];
  /** @type {Next | null} */ next = null;

  /** @param {string} id @param {Event & { kind: 'created' }} created @param {string} playerId */
  constructor(id, { players, rules: { grid } }, playerId) {
    this.id = id;
    this.seat = players.findIndex((player) => player.id === playerId);
    this.squares = Array.from({ length: grid * grid }, (_, i) => square(i % grid, Math.floor(i / grid) + 1));
  }

  /** @param {Event} event */
  apply(event) {
    if ('next' in event) this.next = event.next;
    if (event.kind === 'sealed') this.seals[event.seat] = event.commitment;
    if (event.kind !== 'fired') return;
    for (const { shots, marked } of event.strikes.filter((strike) => strike.seat === this.seat)) {
      const impacts = shots.flatMap((shot) => shot.impacts);
      for (const { at, result } of impacts) this.heldShip.set(at, result === 'hit' || result === 'sunk');
      for (const at of marked) this.heldShip.set(at, false);
    }
  }

  /** @returns {ClientMessage | undefined} */
  move() {
    if (!this.seals[this.seat]) return { type: 'ready', id: 'ready', match: this.id };
    const me = this.next?.seats[this.seat];
    if (!me?.shots) return;
    const open = this.squares.filter((at) => !this.heldShip.has(at));
    // Your strategy goes here.
    const shots = Array.from({ length: me.shots }, () => ({ at: open.splice(randomInt(open.length), 1)[0] }));
    return { type: 'fire', id: me.step, match: this.id, step: me.step, shots };
  }

  /** Whether the opponent's fleet is the one sealed, and gives the results that were announced.
   * @param {Reveal} reveal */
  sealHolds({ layout: { ships, mine, aa }, salt }) {
    const places = ships.map(({ at, len, dir }) => `${at}:${len}:${dir}`).join(',');
    const text = ['deepsix-seal-1', this.id, 1 - this.seat, places, mine ?? '-', aa ?? '-', salt].join('|');
    const fleet = new Set(ships.flatMap(squaresOf));
    const honest = [...this.heldShip].every(([at, held]) => fleet.has(at) === held);
    return honest && createHash('sha256').update(text).digest('hex') === this.seals[1 - this.seat];
  }
}

/** Gives the match and its `ended` event.
 * @param {WebSocket} socket @param {string} token @param {string} ruleset */
async function play(socket, token, ruleset) {
  /** @type {ClientMessage} */ let sent = { type: 'queue_join', id: 'queue', ruleset };
  /** @type {Welcome | undefined} */ let welcome;
  /** @type {Match | undefined} */ let match;
  socket.send(JSON.stringify({ type: 'hello', token }));
  for await (const [frame] of on(socket, 'message', { close: ['close'] })) {
    /** @type {ServerMessage} */ const message = JSON.parse(frame.data);
    if (message.type === 'welcome') {
      welcome = message;
      if (!welcome.activity) socket.send(JSON.stringify(sent));
    } else if (message.type === 'error' && ['rate_limited', 'unavailable'].includes(message.code)) {
      await sleep(message.retry_after_ms ?? 1000);
      socket.send(JSON.stringify(sent)); // `step` makes a move safe to send twice.
    } else if (message.type === 'error' && !['stale_step', 'already_sealed', 'wrong_phase'].includes(message.code)) {
      fail(message.message);
    } else if (message.type === 'events' && welcome) {
      for (const event of message.events) {
        if (event.kind === 'created') match = new Match(message.match, event, welcome.player.id);
        match?.apply(event);
        if (match && event.kind === 'ended') return { match, ended: event };
      }
      const move = (message.events.at(-1)?.seq ?? 0) >= (welcome.seq ?? 0) && match?.move();
      if (move && move.id !== sent.id) socket.send(JSON.stringify((sent = move)));
    }
  }
  return fail('The server closed the socket.');
}

const [server, name, ruleset] = process.argv.slice(2);
if (!ruleset) fail('Usage: node bot.js SERVER NAME RULESET');
const api = `${server.replace(/\/$/, '')}/api/v1`;
const token = await signIn(api, name, process.env.DEEPSIX_PASSWORD ?? fail('Set DEEPSIX_PASSWORD.'));
const socket = new WebSocket(`${api.replace('http', 'ws')}/ws`);
await once(socket, 'open');
const { match, ended } = await play(socket, token, ruleset);
socket.close();

const result = ended.winner === null ? 'Nobody won' : ended.winner === match.seat ? 'Won' : 'Lost';
console.log(`${result} match ${match.id} (${ended.reason}).`);
const reveal = ended.reveal[1 - match.seat];
if (reveal && !match.sealHolds(reveal)) fail("The opponent's seal is broken.");
if (reveal) console.log("The opponent's seal holds.");
