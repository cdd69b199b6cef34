// localStorage, or memory where the browser refuses it.

/** @type {Map<string, string>} */
const fallback = new Map();

/** @param {string} key */
export const storageKey = (key) => `deepsix.${key}`;

/** @template T @param {string} key @param {T} otherwise @returns {T} */
export function load(key, otherwise) {
  try {
    return JSON.parse(fallback.get(key) ?? localStorage.getItem(storageKey(key)) ?? 'null') ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value */
export function save(key, value) {
  try {
    localStorage.setItem(storageKey(key), JSON.stringify(value));
  } catch {
    fallback.set(key, JSON.stringify(value));
  }
}
