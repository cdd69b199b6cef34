// The rules in plain words.
/** @import { Level, Player, Rules } from '../types.js' */

/** @type {Record<string, [name: string, explanation: string]>} */
export const PRESETS = {
  classic: ['Classic', 'Five ships, and a hit earns another shot.'],
  ten_ships: ['Ten Ships', 'The Russian fleet, with water between ships.'],
  salvo: ['Salvo', 'A shot for each ship afloat, both sides at once.'],
  advanced: ['Advanced', 'Earn fuel, and spend it on radar and weapons.'],
  boxed: ['Boxed', 'The board game: one shot a turn, wrecks only named.'],
  russian_8: ['Russian 8×8', 'Six ships that may not touch.'],
  russian_10: ['Russian 10×10', 'Ten ships that may not touch, with no clock.'],
  russian_12: ['Russian 12×12', 'Thirteen ships that may not touch.'],
  quick_7: ['Quick 7×7', 'Four ships in a small sea.'],
};

export const RANKED = ['classic', 'ten_ships', 'salvo', 'advanced'];

/** @type {[Level, string][]} */
export const LEVELS = [
  ['easy', 'Easy'],
  ['medium', 'Medium'],
  ['hard', 'Hard'],
];

/** @type {Record<string, [name: string, explanation: string]>} */
export const SHOT_RULES = {
  hit_streak: ['Hit streak', 'One shot a turn, and another after every hit.'],
  one_shot: ['One shot', 'One shot a turn, hit or miss.'],
  ...Object.fromEntries(
    [2, 3, 4, 5, 6].map((n) => [`fixed_${n}`, [`${n} shots`, `${n} shots a turn, each answered before the next.`]]),
  ),
  chainfire: ['Chainfire', 'A shot for each of your ships afloat, each answered before the next.'],
  volley: ['Volley', 'A shot for each of your ships afloat, all answered at once.'],
  salvo: ['Salvo', 'A shot for each of your ships afloat, and both sides fire at once.'],
  salvo_3: ['Salvo of three', 'Three shots a round, and both sides fire at once.'],
};

/** @type {Record<string, string>} */
const MODES = {
  ranked: 'Ranked',
  casual: 'Casual',
  room: 'Private battle',
  bot: 'Against the computer',
  rematch: 'Rematch',
  local: 'Pass-and-play',
  campaign: 'Campaign',
  daily: 'Daily Challenge',
  weekly: 'Weekly event',
};

/** @param {string} key */
export function presetName(key) {
  return PRESETS[key]?.[0] ?? capitalise(key);
}

/** @param {{ mode: string, ruleset?: string | null, title?: string | null }} match */
export function matchTitle({ mode, ruleset, title }) {
  const detail = title ?? (ruleset && ruleset !== mode ? presetName(ruleset) : null);
  return [MODES[mode] ?? 'Battle', detail].filter(Boolean).join(' · ');
}

/** One line for each rule that matters. @param {Rules} rules @returns {string[]} */
export function describeRules(rules) {
  const lines = [
    `${rules.grid}×${rules.grid} grid, ${count(rules.fleet.length, 'ship')}${rules.touching ? '' : ' that may not touch'}.`,
    SHOT_RULES[rules.shots]?.[1],
    rules.timer ? `${rules.timer} seconds a move.` : 'No clock.',
    rules.advanced && 'Fuel buys radar and weapons. Each side hides a mine and a battery.',
    rules.fog && !rules.touching && 'Fog: the water around a wreck is not marked.',
    rules.wrecks === 'named' && 'A sunk ship is named, but not shown.',
    rules.repeats === 'waste' && 'A repeated shot is wasted.',
  ];
  return lines.filter((line) => typeof line === 'string');
}

/** @param {Pick<Player, 'name'> & { level?: string | null }} player */
export function playerName({ name, level }) {
  return level ? `Computer (${level})` : name || 'Deleted player';
}

/** @param {number} amount @param {string} noun */
export function count(amount, noun) {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** @param {string} text */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A wait, in its largest unit. @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  if (seconds < 90) return count(seconds, 'second');
  if (seconds < 90 * 60) return count(Math.ceil(seconds / 60), 'minute');
  if (seconds < 48 * 3600) return count(Math.round(seconds / 3600), 'hour');
  return count(Math.round(seconds / 86400), 'day');
}

/** The difference between two ratings as they are displayed. @param {{ before: number, after: number }} rating */
export function ratingChange({ before, after }) {
  const change = Math.round(after) - Math.round(before);
  return `${change < 0 ? '−' : '+'}${Math.abs(change)}`;
}
