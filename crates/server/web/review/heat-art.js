// What a heat map draws on a square, centred on the origin. Numbers and shapes say it all, and colour only repeats it.
import { path, picture, svg } from '../ui/dom.js';

/** @typedef {'best' | 'played' | 'pick'} Pointer */

/** How many shades the style sheet has, above that of a square where no ship can be. */
export const SHADES = 5;

/** @param {number} shade */
const tile = (shade) => svg('rect', { class: `shade-${shade}`, x: -19.5, y: -19.5, width: 39, height: 39 });

/** @type {Record<Pointer, () => SVGElement>} */
const POINTERS = {
  best: () => svg('circle', { class: 'pointer-best', r: 16.5 }),
  played: () => svg('rect', { class: 'pointer-played', x: -18, y: -18, width: 36, height: 36 }),
  pick: () => path('pointer-pick', 'M-20-20h15l-15 15zM20-20v15L5-20zM20 20H5L20 5zM-20 20V5L-5 20z'),
};

/** @param {Pointer} pointer */
export const pointerArt = (pointer) => POINTERS[pointer]();

/** @param {number} figure the chance, in percent @param {number} shade @param {boolean} isBest */
export function chanceArt(figure, shade, isBest) {
  const text = svg('text', { y: 6.5, class: figure === 100 && 'certain' }, figure);
  return svg('g', { class: 'chance' }, tile(shade), isBest && pointerArt('best'), text);
}

/** A pointer on a square of its own, for a key. @param {Pointer} pointer */
export const pointerIcon = (pointer) => picture('pointer-icon', '-20 -20 40 40', tile(1), pointerArt(pointer));
