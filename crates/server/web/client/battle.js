// A match is its list of events. This folds them into both sides' waters.
/** @import { EventOf, Layout, MatchEvent, Next, Rules, Ship, Shot, Strike } from './types.js' */
import { shipsBySquare } from './layout.js';

/** @typedef {'miss' | 'hit' | 'sunk' | 'mine' | 'water'} Mark */

/**
 * One seat: its waters, and what it has done.
 * @typedef {object} Side
 * @property {string | null} commitment
 * @property {Layout | null} layout known to its owner, and to all at the end
 * @property {Map<string, Mark>} marks the closed squares of these waters
 * @property {Ship[]} wrecks
 * @property {number[]} lost the lengths of its sunk ships
 * @property {string[]} lastStruck the squares struck here in the enemy's latest turn
 * @property {number[]} lastLost the lengths of the ships that went down then
 * @property {{ at: string, count: number }[]} scans the enemy's radar sweeps of these waters
 * @property {boolean} batterySpent
 * @property {Shot[]} locked its volley in the open round, if the viewer may know it
 * @property {boolean} atomicSpent
 * @property {boolean[]} shots whether each of its shots hit
 */

/**
 * @typedef {object} Battle
 * @property {string} id
 * @property {EventOf<'created'>} created
 * @property {Rules} rules
 * @property {MatchEvent[]} events
 * @property {'placing' | 'fighting' | 'ended'} phase
 * @property {Side[]} sides
 * @property {Next | null} next
 * @property {number | null} deadline
 * @property {number | null} seated who last took the device, in pass-and-play
 * @property {number[]} striking the seats that fired in the latest `fired`
 * @property {EventOf<'ended'> | null} ended
 */

export const SEATS = [0, 1];

/** @param {string} id @param {MatchEvent[]} events from the first on @returns {Battle} */
export function foldBattle(id, events) {
  const [created] = events;
  if (created?.kind !== 'created') throw new Error(`match ${id} has no first event`);
  /** @type {Battle} */
  const battle = {
    id,
    created,
    rules: created.rules,
    events: [],
    phase: 'placing',
    sides: SEATS.map(emptySide),
    next: null,
    deadline: null,
    seated: null,
    striking: [],
    ended: null,
  };
  for (const event of events) applyEvent(battle, event);
  return battle;
}

/** @returns {Side} */
function emptySide() {
  return {
    commitment: null,
    layout: null,
    marks: new Map(),
    wrecks: [],
    lost: [],
    lastStruck: [],
    lastLost: [],
    scans: [],
    batterySpent: false,
    locked: [],
    atomicSpent: false,
    shots: [],
  };
}

/** @param {Battle} battle @param {MatchEvent} event */
export function applyEvent(battle, event) {
  const { sides } = battle;
  battle.events.push(event);
  if ('next' in event) {
    battle.next = event.next ?? null;
    battle.deadline = event.next?.deadline ?? null;
  }
  switch (event.kind) {
    case 'created':
    case 'resumed':
      battle.deadline = event.deadline ?? null;
      break;
    case 'sealed':
      sides[event.seat].commitment = event.commitment;
      sides[event.seat].layout = event.layout ?? null;
      break;
    case 'started':
      battle.phase = 'fighting';
      break;
    case 'locked':
      sides[event.seat].locked = /** @type {Shot[]} */ (event.shots ?? []);
      break;
    case 'fired':
      applyFired(battle, event.strikes);
      break;
    case 'scanned':
      sides[1 - event.seat].scans.push({ at: event.at, count: event.count });
      break;
    case 'seated':
      battle.seated = event.seat;
      break;
    case 'ended':
      Object.assign(battle, { phase: 'ended', ended: event, next: null, deadline: null });
      for (const seat of SEATS) {
        sides[seat].layout = event.reveal[seat]?.layout ?? sides[seat].layout;
        sides[seat].locked = [];
      }
      break;
  }
}

/** @param {Battle} battle @param {Strike[]} strikes */
function applyFired(battle, strikes) {
  const striking = strikes.filter((strike) => strike.shots[0]?.weapon !== 'mine').map((strike) => strike.seat);
  const sameTurn = striking.length === 1 && String(striking) === String(battle.striking);
  battle.striking = striking;
  for (const seat of sameTurn ? [] : striking) Object.assign(battle.sides[1 - seat], { lastStruck: [], lastLost: [] });
  for (const side of battle.sides) side.locked = [];
  for (const strike of strikes) applyStrike(battle.sides[strike.seat], battle.sides[1 - strike.seat], strike);
}

/** @param {Side} shooter @param {Side} target @param {Strike} strike */
function applyStrike(shooter, target, { shots, marked }) {
  for (const { weapon, impacts, intercepted } of shots) {
    if (weapon === 'atomic') shooter.atomicSpent = true;
    if (intercepted) target.batterySpent = true;
    if (weapon !== 'mine') shooter.shots.push(impacts.some(({ result }) => result === 'hit' || result === 'sunk'));
    for (const { at, result, len, ship } of impacts) {
      target.marks.set(at, result);
      target.lastStruck.push(at);
      if (len) {
        target.lost.push(len);
        target.lastLost.push(len);
      }
      if (!ship) continue;
      target.wrecks.push(ship);
      for (const square of shipsBySquare([ship]).keys()) target.marks.set(square, 'sunk');
    }
  }
  for (const at of marked) target.marks.set(at, 'water');
}

/** How many shots a seat's next `fire` must hold; 0 when it may not fire. @param {Battle} battle @param {number} seat */
export function shotsDue(battle, seat) {
  return battle.next?.seats[seat].shots ?? 0;
}

/** @param {Battle} battle */
export const hadShots = ({ sides }) => sides.some(({ shots }) => shots.length > 0);

/** Whether a turn's shots are all picked before any is fired. @param {Rules} rules */
export function firesInVolleys(rules) {
  return rules.shots === 'volley' || isSimultaneous(rules);
}

/** @param {Rules} rules */
export function isSimultaneous(rules) {
  return rules.shots === 'salvo' || rules.shots === 'salvo_3';
}
