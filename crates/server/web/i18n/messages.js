// The page's words. Each language has one catalogue of whole messages, and `Intl` does the rest.

/** @typedef {typeof import('../console/i18n/en.json') & typeof import('../tournaments/i18n/en.json')} LaterMessages */
/** @typedef {typeof import('../review/i18n/en.json')} ReviewMessages */
/** @typedef {keyof typeof import('./en.json') | keyof LaterMessages | keyof ReviewMessages} MessageKey */
/** @typedef {Partial<Record<Intl.LDMLPluralRule, string>>} PluralForms chosen by the parameter `count`, a whole number */
/** @typedef {Record<string, string | PluralForms>} Catalogue */
/** @typedef {Record<string, string | number>} Params */

/** @type {Catalogue} */
let catalogue = {};
let locale = 'en';
let plurals = new Intl.PluralRules(locale);
let numbers = new Intl.NumberFormat(locale);

/** @param {string} tag a language, with or without a region @param {Catalogue} messages */
export function useCatalogue(tag, messages) {
  addMessages(messages);
  locale = tag;
  plurals = new Intl.PluralRules(locale);
  // Ratings are written 1500, not 1,500.
  numbers = new Intl.NumberFormat(locale, { useGrouping: 'min2', maximumFractionDigits: 0 });
}

/** For words that are loaded later, with the code that uses them. @param {Catalogue} messages */
export function addMessages(messages) {
  catalogue = { ...catalogue, ...messages };
}

export const currentLocale = () => locale;

/** @param {string} key @returns {key is MessageKey} */
const hasMessage = (key) => Object.hasOwn(catalogue, key);

/** A message, with its `{placeholders}` filled. @param {MessageKey} key @param {Params} [params] */
export function t(key, params = {}) {
  const message = catalogue[key];
  const text = typeof message === 'string' ? message : (message[plurals.select(Number(params.count))] ?? '');
  return text.replace(/\{(\w+)\}/g, (_, name) => {
    const value = params[name];
    return typeof value === 'number' ? number(value) : value;
  });
}

/**
 * The message for a word from the server, which may be newer than this page, or an operator's own.
 * @param {string} key @param {string} otherwise @param {Params} [params]
 */
export const lookUp = (key, otherwise, params) => (hasMessage(key) ? t(key, params) : otherwise);

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** To one decimal, with its sign: +2.4. @param {number} value */
export const signed = (value) =>
  value
    .toLocaleString(locale, { signDisplay: 'exceptZero', minimumFractionDigits: 1, maximumFractionDigits: 1 })
    .replace('-', '−');

/** @param {number} share from 0 to 1 */
export const percent = (share) => share.toLocaleString(locale, { style: 'percent' });

/** @param {string[]} items */
export const listOf = (items) => new Intl.ListFormat(locale).format(items);

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toLocaleUpperCase(locale) + text.slice(1);

/** @param {number} time */
export const shortDate = (time) => new Date(time).toLocaleDateString(locale, { day: 'numeric', month: 'short' });

/** @param {number} time */
export const dateAndTime = (time) => new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });

/** The UTC days of a contest. @param {number} starts @param {number} ends the first moment after it */
export function contestDays(starts, ends) {
  return new Intl.DateTimeFormat(locale, { day: 'numeric', month: 'long', timeZone: 'UTC' }).formatRange(
    starts,
    ends - 1,
  );
}

/** The UTC days of a season, with their year. @param {number} starts @param {number} ends the first moment after it */
export function seasonDays(starts, ends) {
  return new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeZone: 'UTC' }).formatRange(starts, ends - 1);
}

/** When a wait is over, in its largest unit: "in 5 minutes". @param {number} ms */
export function inTime(ms) {
  const format = new Intl.RelativeTimeFormat(locale);
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  if (seconds < 90) return format.format(seconds, 'second');
  if (seconds < 90 * 60) return format.format(Math.ceil(seconds / 60), 'minute');
  if (seconds < 48 * 3600) return format.format(Math.round(seconds / 3600), 'hour');
  return format.format(Math.round(seconds / 86400), 'day');
}
