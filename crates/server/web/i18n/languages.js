// Which language is in use, and fetching its catalogue.
import { useCatalogue } from './messages.js';

/** Each language's name for itself, by the name of its catalogue. The first is the default. */
export const LANGUAGES = { en: 'English', ru: 'Русский' };

/** @param {string} tag */
const languageOf = (tag) => tag.split('-')[0].toLowerCase();

/** The player's choice, or else the first of the browser's languages that the page has. @param {string} chosen */
export function pickLanguage(chosen) {
  const known = Object.keys(LANGUAGES);
  return [chosen, ...navigator.languages].map(languageOf).find((language) => known.includes(language)) ?? known[0];
}

export const currentLanguage = () => document.documentElement.lang;

/** @param {string} language */
export async function loadLanguage(language) {
  const response = await fetch(new URL(`${language}.json`, import.meta.url));
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  // The device's region decides such things as the order of day and month.
  const { locale } = new Intl.DateTimeFormat().resolvedOptions();
  useCatalogue(languageOf(locale) === language ? locale : language, await response.json());
  document.documentElement.lang = language;
}
