/** @import { Layout } from './types.js' */
/** @import { Battle } from './battle.js' */
import { canonical, findFault, shipsBySquare } from './layout.js';
import { sha256 } from './sha256.js';

/** @param {string} match @param {number} seat @param {Layout} layout @param {string} salt */
export function commitmentOf(match, seat, layout, salt) {
  const ships = canonical(layout).ships.map(({ at, len, dir }) => `${at}:${len}:${dir}`);
  return sha256(['deepsix-seal-1', match, seat, ships.join(','), layout.mine ?? '-', layout.aa ?? '-', salt].join('|'));
}

/**
 * Whether a seat's revealed fleet is legal, is the one that it sealed, and agrees with every hit and miss reported.
 * @param {Battle} battle @param {number} seat
 */
export function sealHeld(battle, seat) {
  const reveal = battle.ended?.reveal[seat];
  if (!reveal || findFault(reveal.layout, battle.rules)) return false;
  const { commitment, marks } = battle.sides[seat];
  const ships = shipsBySquare(reveal.layout.ships);
  const truthful = [...marks].every(([at, mark]) => ships.has(at) === (mark === 'hit' || mark === 'sunk'));
  return truthful && commitmentOf(battle.id, seat, reveal.layout, reveal.salt) === commitment;
}
