// The layouts that a player keeps, a few for each fleet.
/** @import { Layout, Rules } from '../types.js' */
import { canonical, findFault } from '../client/layout.js';
import { device } from '../net/storage.js';

export const FAVOURITES_A_FLEET = 4;
const FLEETS_REMEMBERED = 20;

/** @returns {Record<string, Layout[]>} */
const stored = () => device.load('favourites', {});

/** Rule sets with the same key accept the same layouts. @param {Rules} rules */
const fleetKey = ({ grid, fleet, touching, advanced }) => JSON.stringify([grid, fleet.toSorted(), touching, advanced]);

/** @param {Layout} one @param {Layout} other */
export function sameLayout(one, other) {
  /** @param {Layout} layout */
  const text = (layout) =>
    String([canonical(layout).ships.map(({ at, len, dir }) => [at, len, dir]), layout.mine, layout.aa]);
  return text(one) === text(other);
}

/** @param {Rules} rules @returns {Layout[]} */
export function favouritesFor(rules) {
  return (stored()[fleetKey(rules)] ?? []).filter((layout) => !findFault(layout, rules));
}

/** @param {Rules} rules @param {Layout[]} layouts */
export function saveFavourites(rules, layouts) {
  const key = fleetKey(rules);
  const others = Object.entries(stored()).filter(([fleet]) => fleet !== key);
  const fleets = layouts.length ? [...others, [key, layouts]] : others;
  device.save('favourites', Object.fromEntries(fleets.slice(-FLEETS_REMEMBERED)));
}
