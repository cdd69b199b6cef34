// Fetches the style sheet and words of a part that is loaded later, once each. A fetch that failed is made again at the next screen.
import { currentLanguage } from '../i18n/languages.js';
import { addMessages } from '../i18n/messages.js';
import { unreachable } from '../net/refusal.js';
import { h } from './dom.js';

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/** @template T @param {string} file @param {(url: URL) => Promise<T>} load @returns {Promise<T>} */
function once(file, load) {
  const loading =
    fetched.get(file) ??
    load(new URL(`../${file}`, import.meta.url)).catch(() => {
      fetched.delete(file);
      throw unreachable();
    });
  fetched.set(file, loading);
  return loading;
}

/** @param {URL} url */
function loadStyles({ href }) {
  return new Promise((onload, onerror) =>
    document.head.append(h('link', { rel: 'stylesheet', href, onload, onerror })),
  );
}

/** @param {URL} url */
const loadWords = (url) => fetch(url).then((response) => (response.ok ? response.json() : Promise.reject()));

/** @param {'console' | 'review' | 'tournaments'} folder */
export async function loadAssets(folder) {
  const language = currentLanguage();
  const [words] = await Promise.all([
    once(`${folder}/i18n/${language}.json`, loadWords),
    once(`${folder}/${folder}.css`, loadStyles),
  ]);
  if (language === currentLanguage()) addMessages(words);
}
