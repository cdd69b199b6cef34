/** Runs one task at a time, with a rest after each. Only the latest of those that wait is ever run. */
export class Lane {
  /** @type {(() => Promise<unknown>) | null} */
  #waiting = null;
  #isBusy = false;
  #restMs;

  /** @param {number} restMs */
  constructor(restMs) {
    this.#restMs = restMs;
  }

  /** @param {() => Promise<unknown>} task which handles its own failure */
  run(task) {
    this.#waiting = task;
    if (!this.#isBusy) this.#next();
  }

  /** Drops the task that waits. */
  clear() {
    this.#waiting = null;
  }

  #next() {
    const task = this.#waiting;
    this.#waiting = null;
    this.#isBusy = task !== null;
    task?.().finally(() => setTimeout(() => this.#next(), this.#restMs));
  }
}
