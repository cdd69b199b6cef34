import { readFileSync } from 'node:fs';
import { LANGUAGES } from '../../../crates/server/web/i18n/languages.js';
import { t, useCatalogue } from '../../../crates/server/web/i18n/messages.js';

export const readCatalogue = (folder, language) =>
  JSON.parse(readFileSync(new URL(`../../../crates/server/web/${folder}/${language}.json`, import.meta.url), 'utf8'));

const FOLDERS = ['i18n', 'console/i18n', 'review/i18n', 'tournaments/i18n'];
const read = (language) => Object.assign({}, ...FOLDERS.map((folder) => readCatalogue(folder, language)));

/** All the words of each language, those that are loaded later too. */
export const CATALOGUES = Object.fromEntries(Object.keys(LANGUAGES).map((language) => [language, read(language)]));

/** Makes the page's modules speak a language. @returns their `t` */
export function speak(language) {
  useCatalogue(language, CATALOGUES[language]);
  return t;
}
