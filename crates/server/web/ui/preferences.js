/** @import { Level } from '../types.js' */
import { LATIN, RUSSIAN, pointOf, squareOf } from '../game/squares.js';
import { Emitter } from '../net/emitter.js';
import { load, save } from '../net/storage.js';

const DEFAULTS = {
  theme: 'auto',
  sound: true,
  phrases: true,
  russian: false,
  paced: true,
  level: /** @type {Level} */ ('medium'),
  ruleset: 'classic',
};

export const preferences = { ...DEFAULTS, ...load('preferences', {}) };

/** @type {Emitter} */
export const preferencesChanged = new Emitter();

/** @param {Partial<typeof DEFAULTS>} changes */
export function prefer(changes) {
  save('preferences', Object.assign(preferences, changes));
  preferencesChanged.emit();
}

export const columnLetters = () => (preferences.russian ? RUSSIAN : LATIN);

/** A square as this player reads it. @param {string} at */
export const squareName = (at) => squareOf(pointOf(at), columnLetters());
