/** @import { Layout, Ship, Strike } from './types.js' */
/** @import { Battle } from './battle.js' */
import { canonical, findFault, shipsBySquare } from './layout.js';
import { sha256 } from './sha256.js';
import { pointOf } from './squares.js';
import { areaOf } from './weapons.js';

/** @param {Ship} ship */
const shipText = ({ at, len, dir }) => `${at}:${len}:${dir}`;

/** The hash that seals a layout. @param {string} match @param {number} seat @param {Layout} layout @param {string} salt */
export function commitmentOf(match, seat, layout, salt) {
  const ships = canonical(layout).ships.map(shipText);
  return sha256(['deepsix-seal-1', match, seat, ships.join(','), layout.mine ?? '-', layout.aa ?? '-', salt].join('|'));
}

/**
 * Whether a seat's revealed fleet is legal, is the one that it sealed, and gives every result and radar count announced.
 * @param {Battle} battle @param {number} seat
 */
export function sealHeld({ id, rules, events, sides, ended }, seat) {
  const reveal = ended?.reveal[seat];
  if (!reveal || findFault(reveal.layout, rules)) return false;
  if (commitmentOf(id, seat, reveal.layout, reveal.salt) !== sides[seat].commitment) return false;
  const fleet = new Fleet(canonical(reveal.layout));
  return events.every((event) => {
    if (event.kind === 'fired') return event.strikes.every((strike) => strike.seat === seat || fleet.take(strike));
    if (event.kind !== 'scanned' || event.seat === seat) return true;
    return areaOf('radar', event.at, rules.grid).filter((at) => fleet.unhit.has(at)).length === event.count;
  });
}

/** A revealed fleet, which takes the enemy's shots again. */
class Fleet {
  /** @param {Layout} layout */
  constructor({ ships, mine, aa }) {
    this.unhit = shipsBySquare(ships);
    this.mine = mine;
    this.batteryRows = aa ? [aa - 1, aa] : [];
  }

  /** @param {Strike} strike @returns {boolean} whether it gives what was announced */
  take({ shots, marked }) {
    return shots.every((shot) => this.#takeShot(shot)) && !marked.some((at) => this.unhit.has(at));
  }

  /** @param {Strike['shots'][number]} shot */
  #takeShot({ weapon, at: aim, impacts, intercepted = false }) {
    const isShotDown = (weapon === 'bomber' || weapon === 'airstrike') && this.batteryRows.includes(pointOf(aim).y);
    if (isShotDown) this.batteryRows = [];
    if (isShotDown !== intercepted) return false;
    return impacts.every(({ at, result, len, ship: wreck }) => {
      const ship = this.unhit.get(at);
      if (!ship) return result === (at === this.mine && weapon !== 'mine' ? 'mine' : 'miss');
      this.unhit.delete(at);
      if ([...this.unhit.values()].includes(ship)) return result === 'hit';
      return result === 'sunk' && len === ship.len && shipText(wreck ?? ship) === shipText(ship);
    });
  }
}
