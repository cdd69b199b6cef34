// The game's things by name, and its rules in plain words.
/** @import { Fault } from '../client/layout.js' */
/** @import { EventOf, Layout, Level, Player, Rules, Stage, Terms, Tournament, Twist } from '../types.js' */
import { capitalise, lookUp, number, t } from '../i18n/messages.js';

export const RANKED = ['classic', 'ten_ships', 'salvo', 'advanced'];

/** @type {Level[]} */
export const LEVELS = ['easy', 'medium', 'hard'];

/** @type {Rules['shots'][]} */
export const SHOT_RULES = [
  'hit_streak',
  'one_shot',
  'fixed_2',
  'fixed_3',
  'fixed_4',
  'fixed_5',
  'fixed_6',
  'chainfire',
  'volley',
  'salvo',
  'salvo_3',
];

/** @param {string} key */
export const presetName = (key) => lookUp(`preset.${key}`, key);

/** @param {string} key */
export const presetPitch = (key) => lookUp(`preset.${key}.pitch`, '');

/** @param {Level} level */
export const levelName = (level) => t(`level.${level}`);

/** @param {number} len */
export const shipName = (len) => lookUp(`ship.${len}`, '');

/** @param {string} rule @param {'name' | 'hint'} part */
function shotRuleWords(rule, part) {
  const fixed = rule.match(/^fixed_(\d)$/);
  return fixed ? t(`shots.fixed.${part}`, { count: Number(fixed[1]) }) : lookUp(`shots.${rule}.${part}`, rule);
}

/** @param {string} rule */
export const shotRuleName = (rule) => shotRuleWords(rule, 'name');

/** @param {string} rule */
export const shotRuleHint = (rule) => shotRuleWords(rule, 'hint');

/** An operator's own twist has no id, and keeps their words. @param {Twist} twist */
export function twistWords({ id, name, description }) {
  return { name: lookUp(`twist.${id}`, name), description: lookUp(`twist.${id}.description`, description) };
}

/** @param {Stage} stage */
export function stageWords({ id, name, lesson }) {
  return { name: lookUp(`stage.${id}`, name), lesson: lookUp(`stage.${id}.lesson`, lesson) };
}

/** @param {Pick<EventOf<'created'>, 'mode' | 'ruleset' | 'title' | 'title_id' | 'practice' | 'unrated' | 'days'>} match */
export function matchTitle({ mode, ruleset, title, title_id: id, practice, unrated, days }) {
  const isDemoted = unrated && mode !== 'tournament';
  const kind = practice
    ? t('mode.practice')
    : isDemoted
      ? t('mode.unrated')
      : lookUp(`mode.${mode}`, t('mode.unknown'));
  const named = title && lookUp(`${mode === 'campaign' ? 'stage' : 'twist'}.${id}`, title);
  const detail = named ?? (ruleset && ruleset !== mode ? presetName(ruleset) : null);
  return [kind, detail, days && t('brief.days', { count: days })].filter(Boolean).join(' · ');
}

/** The built-in name is translated, and any other is shown as written. @param {Pick<Tournament, 'name' | 'name_id'>} tournament */
export const tournamentName = ({ name, name_id: id }) => lookUp(`arena.${id}`, name);

/** @param {string} id */
export const tournamentRoute = (id) => `/tournament/${id}`;

/** @param {string[]} rulesets */
export const rulesetNames = (rulesets) =>
  rulesets.map((key) => (key === 'weekly' ? t('mode.weekly') : presetName(key))).join(', ');

/** @param {Terms} terms */
export function searchTitle({ rulesets, rated, or_casual: orCasual }) {
  if (String(rulesets) === 'weekly') return t('mode.weekly');
  return `${t(!rated ? 'mode.casual' : orCasual ? 'search.ranked_or_casual' : 'mode.ranked')} · ${rulesetNames(rulesets)}`;
}

/** Why a battle counts for less than its players may think, or null. @param {EventOf<'created'>} created */
export function describeStakes({ mode, players, practice, unrated, scoring }) {
  if (practice) return t('stakes.practice');
  if (unrated) return lookUp(`stakes.${unrated}`, t('stakes.unrated'));
  if (scoring) return lookUp(`stakes.weekly.${scoring}`, t('stakes.weekly.unknown'));
  return mode === 'rematch' && !players.some(({ level }) => level) ? t('stakes.rematch') : null;
}

/** A battle's rules, and its days if it has them in place of a timer. @typedef {{ rules: Rules, days?: number | null }} Conditions */

/** Enough to choose by, in one line. @param {Conditions} conditions */
export function rulesInBrief({ rules, days }) {
  const timer = rules.timer ? t('brief.timer', { seconds: rules.timer }) : t('brief.no_timer');
  const parts = [
    t('brief.sea', { grid: rules.grid, count: rules.fleet.length }),
    shotRuleName(rules.shots),
    rules.advanced && t('weapons.title'),
    days ? t('brief.days', { count: days }) : timer,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** One line for each rule that matters. @param {Conditions} conditions @returns {string[]} */
export function describeRules({ rules, days }) {
  const timer = rules.timer ? t('rules.timer', { count: rules.timer }) : t('rules.no_timer');
  const lines = [
    t(rules.touching ? 'rules.sea' : 'rules.sea_no_touching', { grid: rules.grid, count: rules.fleet.length }),
    shotRuleHint(rules.shots),
    days ? t('rules.days', { count: days }) : timer,
    rules.advanced && t('rules.advanced'),
    rules.fog && !rules.touching && t('rules.fog'),
    rules.wrecks === 'named' && t('rules.wrecks_named'),
    rules.repeats === 'waste' && t('rules.repeats_wasted'),
  ];
  return lines.filter((line) => typeof line === 'string');
}

/** @param {Fault} fault @param {Layout} layout */
export function describeFault({ code, culprits }, { ships }) {
  if (code === 'bad_defense') return t(culprits[0] === 'mine' ? 'layout.bad_mine' : 'layout.bad_battery');
  if (code !== 'ships_overlap' && code !== 'ships_touch') return t(`fault.${code}`);
  const [one, other] = culprits.map((index) => ships[Number(index)].len);
  if (one === other) return t(`layout.${code}.alike`, { length: one });
  return capitalise(t(`layout.${code}`, { one: shipName(one), other: shipName(other) }));
}

/** @param {Pick<Player, 'name'> & { level?: Level | null }} player */
export function playerName({ name, level }) {
  return level ? t(`player.computer.${level}`) : name || t('player.deleted');
}

/** @param {number} rating @param {boolean | null | undefined} provisional */
export const ratingText = (rating, provisional) => `${number(rating)}${provisional ? '?' : ''}`;

/** The difference between two ratings as they are displayed. @param {{ before: number, after: number }} rating */
export function ratingChange({ before, after }) {
  const change = Math.round(after) - Math.round(before);
  return `${change < 0 ? '−' : '+'}${number(Math.abs(change))}`;
}
