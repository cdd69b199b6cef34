// One seat's waters: its name, its grid and what is left of its fleet.
/** @import { Battle, Side } from '../client/battle.js' */
/** @import { MatchEvent, Ship, Strike } from '../types.js' */
/** @import { Sprite } from '../ui/board.js' */
/** @import { Table } from './table.js' */
import { latestArt, markArt, mineArt, sweepArt } from '../art/marks.js';
import { CELL, shipArt, shipIcon } from '../art/ships.js';
import { shipsBySquare } from '../client/layout.js';
import { describeSinking } from '../game/story.js';
import { ratingText, shipName } from '../game/words.js';
import { capitalise, t } from '../i18n/messages.js';
import { session } from '../net/session.js';
import { Board } from '../ui/board.js';
import { fill, h, setText, svg } from '../ui/dom.js';
import { isLocal, isRemote, seatName } from './table.js';

const SINKING_BANNER_MS = 1800;

/** @typedef {{ sprites: Sprite[], describe: (at: string) => (string | false)[] }} Overlay */

export class Waters {
  /** What the viewer is aiming here. @type {Sprite[]} */
  sights = [];
  /** What a review draws here, and says of each square. @type {Overlay} */
  overlay = { sprites: [], describe: () => [] };
  #name = h('bdi');
  #facts = h('span');
  #away = h('span', { class: 'away', role: 'status' });
  #roster = h('ul', { class: 'roster' });

  /** @param {Table} table @param {number} owner */
  constructor(table, owner) {
    const { battle, seat } = table;
    const title = seat === null ? seatName(battle, owner) : t(seat === owner ? 'waters.own' : 'waters.enemy');
    this.table = table;
    this.owner = owner;
    this.board = new Board(battle.rules.grid, title);
    const caption = h('p', { class: 'muted' }, this.#name, this.#facts);
    const heading = h('div', { class: 'heading' }, h('h2', {}, title), this.#away, caption);
    this.element = h(
      'div',
      { class: seat === owner ? 'waters own' : 'waters' },
      heading,
      this.board.element,
      this.#roster,
    );
  }

  /** @param {MatchEvent} [event] */
  update(event) {
    const { battle } = this.table;
    this.redraw(Boolean(event));
    this.#updateHeading();
    fill(this.#roster, roster(battle.rules.fleet, battle.sides[this.owner].lost));
    if (event?.kind === 'fired') this.#proclaimSinkings(event.strikes.filter((strike) => strike.seat !== this.owner));
  }

  /** @param {boolean} animate */
  redraw(animate) {
    const { battle, seat } = this.table;
    const side = battle.sides[this.owner];
    // In pass-and-play the page knows both layouts, and must keep the other one out of the document.
    const layout = seat === this.owner || battle.ended ? side.layout : null;
    const ships = shipsBySquare(layout?.ships ?? side.wrecks);
    const sprites = [...fleetSprites(battle, side, layout), ...damageSprites(side)];
    this.board.draw([...sprites, ...this.sights, ...this.overlay.sprites], animate);
    this.board.label((at) => {
      const [ship, mark, scan] = [ships.get(at), side.marks.get(at), side.scans.findLast((sweep) => sweep.at === at)];
      const parts = [
        ship && shipName(ship.len),
        mark ? t(`square.${mark}`) : at === layout?.mine && t('square.laid_mine'),
        scan && t('square.scanned', { found: scan.count }),
        this.sights.some((sight) => sight.at === at) && t('square.targeted'),
        ...this.overlay.describe(at),
      ];
      return parts.filter(Boolean).join(', ') || t('square.open');
    });
  }

  #updateHeading() {
    const { battle, seat } = this.table;
    const side = battle.sides[this.owner];
    const { rating, provisional } = battle.created.players[this.owner];
    const fuel = battle.next?.seats[this.owner].fuel;
    const away = isRemote(battle) && !battle.ended && session.presence.get(battle.id)?.[this.owner] === false;
    const isNamed = seat !== null && (seat !== this.owner || isLocal(battle));
    const facts = [
      rating && !battle.ended && ratingText(rating, provisional),
      battle.rules.advanced && fuel !== undefined && t('waters.fuel', { fuel }),
      side.batterySpent && t('waters.battery_spent'),
      t('waters.afloat', { count: battle.rules.fleet.length - side.lost.length }),
    ];
    setText(this.#name, isNamed ? seatName(battle, this.owner) : '');
    setText(this.#facts, facts.filter(Boolean).join(' · '));
    setText(this.#away, away ? t('waters.offline') : '');
  }

  /** @param {Strike[]} strikes */
  #proclaimSinkings(strikes) {
    const impacts = strikes.flatMap(({ shots }) => shots).flatMap((shot) => shot.impacts);
    const sunk = impacts.flatMap(({ len }) => (len ? [len] : []));
    if (!sunk.length) return;
    const banner = h('p', { class: 'sinking', 'aria-hidden': 'true' }, describeSinking(sunk));
    this.board.sea.querySelector('.sinking')?.remove();
    this.board.sea.append(banner);
    setTimeout(() => banner.remove(), SINKING_BANNER_MS);
  }
}

/** @param {number[]} fleet @param {number[]} lost */
function roster(fleet, lost) {
  return fleet.map((len, index) => {
    const sunk = index - fleet.indexOf(len) < lost.filter((other) => other === len).length;
    const label = capitalise(t(sunk ? 'roster.sunk' : 'roster.afloat', { ship: shipName(len) }));
    return h('li', { class: sunk && 'wreck', title: label }, shipIcon(len), h('span', { class: 'unseen' }, label));
  });
}

/** @param {Battle} battle @param {Side} side @param {Side['layout']} layout @returns {Sprite[]} */
function fleetSprites(battle, side, layout) {
  /** @type {Sprite[]} */
  const sprites = (layout?.ships ?? side.wrecks).map((ship) => {
    const state = isWreck(side, ship) ? 'wreck' : 'afloat';
    const art = () => svg('g', { class: state }, shipArt(ship.len, ship.dir));
    return { key: `${state} ${ship.at}`, at: ship.at, layer: 'ships', art };
  });
  if (layout?.mine && side.marks.get(layout.mine) !== 'mine') {
    sprites.push({ key: 'mine', at: layout.mine, layer: 'marks', art: mineArt });
  }
  if (layout?.aa && !side.batterySpent) {
    const art = () => svg('rect', { class: 'battery-band', width: battle.rules.grid * CELL, height: 2 * CELL });
    sprites.unshift({ key: 'battery', at: `A${layout.aa}`, layer: 'ships', art });
  }
  return sprites;
}

/** @param {Side} side @param {Ship} ship */
function isWreck(side, ship) {
  return [...shipsBySquare([ship]).keys()].every((at) => side.marks.has(at));
}

/** @param {Side} side @returns {Sprite[]} */
function damageSprites({ marks, lastStruck, scans }) {
  /** @param {string} key @param {string} at @param {Sprite['layer']} layer @param {Sprite['art']} art @returns {Sprite} */
  const sprite = (key, at, layer, art) => ({ key: `${key} ${at}`, at, layer, art });
  return [
    ...[...marks].map(([at, mark]) => sprite(mark, at, 'marks', () => markArt(mark))),
    ...lastStruck.map((at) => sprite('latest', at, 'sights', latestArt)),
    ...scans.map(({ at, count: found }, index) => sprite(`sweep ${index}`, at, 'sights', () => sweepArt(found))),
  ];
}
