// Warships from above, bow to the right, on squares of CELL units.
import { path, picture, svg } from '../ui/dom.js';

export const CELL = 40;
const KEEL = CELL / 2;

/** @param {string} className @param {number} x @param {number} length @param {number} beam @param {number} [rx] @param {number} [y] */
function block(className, x, length, beam, rx = 2, y = KEEL) {
  return svg('rect', { class: className, x, y: y - beam / 2, width: length, height: beam, rx });
}

/** @param {number} length @param {number} beam */
function hull(length, beam) {
  /** @param {number} inset */
  const outline = (inset) => {
    const [stern, bow, half] = [3 + inset, length - 2 - inset * 2.4, beam / 2 - inset];
    const [shoulder, quarter] = [bow - Math.min(length * 0.45, 52), stern + Math.min(length * 0.2, 26)];
    const cheek = (shoulder + bow) / 2 + 4;
    const [port, starboard] = [KEEL - half, KEEL + half];
    return `M${stern} ${KEEL}Q${stern} ${port} ${quarter} ${port}H${shoulder}Q${cheek} ${port} ${bow} ${KEEL}
      Q${cheek} ${starboard} ${shoulder} ${starboard}H${quarter}Q${stern} ${starboard} ${stern} ${KEEL}Z`;
  };
  return [path('hull', outline(0)), path('deck', outline(2.4))];
}

/** @param {number} x @param {1 | -1} facing @param {number} barrels @param {number} [scale] */
function turret(x, facing, barrels, scale = 1) {
  const guns = Array.from({ length: barrels }, (_, i) => `M3 ${(i - (barrels - 1) / 2) * 3.2}h12`).join('');
  const transform = `translate(${x} ${KEEL}) scale(${facing * scale} ${scale})`;
  return svg('g', { transform }, path('gun', guns), path('house', 'M-2-6H3L6-4V4L3 6H-2A4.5 6 0 0 1-2-6Z'));
}

/** @param {number} x */
function funnel(x) {
  return svg('g', {}, block('house', x, 10, 8, 4), block('soot', x + 2, 6, 4, 2));
}

/** A deckhouse with the bridge at its fore end. @param {number} x @param {number} length @param {number} beam */
function citadel(x, length, beam) {
  const fore = x + length;
  const bridge = [block('house', fore - 11, 9, beam + 3), block('glass', fore - 5.5, 2, beam - 2, 1)];
  return svg('g', {}, block('tier', x, length, beam, 3), bridge);
}

/** @param {number} x @param {number} y */
function aircraft(x, y) {
  return path('aircraft', `M${x + 6} ${y}l-4 1-3 4.5h-1.5l1-4.5-2.5 1.5v-5l2.5 1.5-1-4.5h1.5l3 4.5z`);
}

/** @type {Record<number, () => SVGElement[]>} */
const CLASSES = {
  1: () => [...hull(40, 19), block('house', 10, 12, 9), block('glass', 18.5, 2, 6, 1), path('gun', 'M25 20h6')],
  2: () => [...hull(80, 21), turret(18, -1, 1, 0.7), citadel(25, 26, 10), funnel(27), turret(57, 1, 1, 0.75)],
  3: () => [
    ...hull(120, 25),
    turret(24, -1, 2, 0.9),
    citadel(34, 44, 13),
    funnel(38),
    funnel(52),
    turret(88, 1, 2, 0.9),
  ],
  4: () => [
    ...hull(160, 29),
    turret(28, -1, 3),
    citadel(40, 52, 16),
    ...[46, 63].map(funnel),
    ...[122, 101].map((x) => turret(x, 1, 3)),
  ],
  5: () => [
    ...hull(200, 26),
    path('flight-deck', 'M7 9l22-4h108l14 5 36 3v14l-36 3-10 5H33L7 31z'),
    path('runway', 'M13 19H182'),
    path('deck-line', 'M12 13 140 10M12 25l70-1'),
    block('house', 96, 30, 8, 2, 31),
    block('soot', 101, 8, 3.5, 1.5, 31),
    block('glass', 120, 2, 5, 1, 31),
    ...[42, 58, 74].map((x) => aircraft(x, 29)),
    aircraft(150, 19),
  ],
  6: () => [
    ...hull(240, 32),
    ...[29, 53].map((x) => turret(x, -1, 3, 1.15)),
    citadel(66, 80, 18),
    ...[74, 93, 112].map(funnel),
    ...[198, 178, 157].map((x) => turret(x, 1, 3, 1.1)),
  ],
};

/** @param {number} len @param {string} [dir] */
export function shipArt(len, dir = 'across') {
  const transform = dir === 'down' && `translate(${CELL}) rotate(90)`;
  return svg('g', { class: 'ship', transform }, CLASSES[len]());
}

/** A ship on its own, for a roster. @param {number} len */
export function shipIcon(len) {
  const drawing = picture('ship-icon', `0 0 ${len * CELL} ${CELL}`, shipArt(len));
  drawing.style.setProperty('--len', String(len));
  return drawing;
}
