// Web storage, or memory where the browser refuses it.

/** @param {string} key */
const storageKey = (key) => `deepsix.${key}`;

class Store {
  /** @type {Map<string, string>} */
  #fallback = new Map();
  #area;

  /** @param {() => Storage} area a function, since merely naming it can throw */
  constructor(area) {
    this.#area = area;
  }

  /** @template T @param {string} key @param {T} otherwise @returns {T} */
  load(key, otherwise) {
    try {
      return JSON.parse(this.#fallback.get(key) ?? this.#area().getItem(storageKey(key)) ?? 'null') ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  /** @param {string} key @param {unknown} value */
  save(key, value) {
    try {
      this.#area().setItem(storageKey(key), JSON.stringify(value));
    } catch {
      this.#fallback.set(key, JSON.stringify(value));
    }
  }
}

/** Shared by every tab, so read a value afresh before changing it. */
export const device = new Store(() => localStorage);
/** This tab's own. It outlasts a reload. */
export const tab = new Store(() => sessionStorage);

/** @param {string} key @param {() => void} listener @param {AbortSignal} [signal] */
export function onSavedByAnotherTab(key, listener, signal) {
  window.addEventListener('storage', (event) => event.key === storageKey(key) && listener(), { signal });
}
