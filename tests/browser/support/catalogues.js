import { readFileSync } from 'node:fs';
import { LANGUAGES } from '../../../crates/server/web/i18n/languages.js';
import { t, useCatalogue } from '../../../crates/server/web/i18n/messages.js';

const read = (language) =>
  JSON.parse(readFileSync(new URL(`../../../crates/server/web/i18n/${language}.json`, import.meta.url), 'utf8'));

export const CATALOGUES = Object.fromEntries(Object.keys(LANGUAGES).map((language) => [language, read(language)]));

/** Makes the page's modules speak a language. @returns their `t` */
export function speak(language) {
  useCatalogue(language, CATALOGUES[language]);
  return t;
}
