/** @template [T=void] */
export class Emitter {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {(value: T) => void} listener @param {AbortSignal} [signal] ends the listening @returns {() => void} ends it too */
  listen(listener, signal) {
    const stop = () => {
      this.#listeners.delete(listener);
      signal?.removeEventListener('abort', stop);
    };
    if (signal?.aborted) return stop;
    this.#listeners.add(listener);
    signal?.addEventListener('abort', stop);
    return stop;
  }

  /** @param {T} value */
  emit(value) {
    for (const listener of [...this.#listeners]) listener(value);
  }

  /**
   * Resolves with the first truthy result of `check`, which is called now and after each value.
   * @template Result @param {() => Result} check @returns {Promise<Exclude<NonNullable<Result>, false>>}
   */
  until(check) {
    return new Promise((resolve, reject) => {
      const stop = this.listen(look);
      function look() {
        try {
          const result = check();
          if (!result) return;
          resolve(/** @type {Exclude<NonNullable<Result>, false>} */ (result));
        } catch (error) {
          reject(error);
        }
        stop();
      }
      look();
    });
  }
}
