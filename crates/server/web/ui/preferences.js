/** @import { Level } from '../types.js' */
import { Emitter } from '../client/emitter.js';
import { LATIN, RUSSIAN, pointOf, squareOf } from '../client/squares.js';
import { currentLanguage } from '../i18n/languages.js';
import { device, onSavedByAnotherTab } from '../net/storage.js';

const DEFAULTS = {
  language: 'auto',
  theme: 'auto',
  sound: true,
  notify: false,
  phrases: true,
  /** Until the player chooses, the column letters follow the language. */
  russianLetters: /** @type {boolean | null} */ (null),
  /** The same choice as older pages saved it, where false need not have been a choice. */
  russian: false,
  paced: true,
  level: /** @type {Level} */ ('medium'),
  rulesets: /** @type {string[] | null} */ (null),
  /** The one rule set that older pages saved. */
  ruleset: 'classic',
  orCasual: false,
};

const stored = () => device.load('preferences', {});

export const preferences = { ...DEFAULTS, ...stored() };

/** @type {Emitter} */
export const preferencesChanged = new Emitter();

function reread() {
  Object.assign(preferences, DEFAULTS, stored());
  preferencesChanged.emit();
}

/** @param {Partial<typeof DEFAULTS>} changes */
export function prefer(changes) {
  device.save('preferences', { ...stored(), ...changes });
  reread();
}

export const followOtherTabs = () => onSavedByAnotherTab('preferences', reread);

export const preferredRulesets = () => preferences.rulesets ?? [preferences.ruleset];

export const usesRussianLetters = () =>
  preferences.russianLetters ?? (preferences.russian || currentLanguage() === 'ru');

export const columnLetters = () => (usesRussianLetters() ? RUSSIAN : LATIN);

/** A square as this player reads it. @param {string} at */
export const squareName = (at) => squareOf(pointOf(at), columnLetters());
