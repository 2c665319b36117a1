const kDebounceMs = 120;

/**
 * Runs slow requests without blocking the board. Requests are debounced, at most one is in flight, and only
 * the result of the latest one is delivered.
 */
export class BackgroundRequest {
  /** @type {(() => Promise<() => void>) | null} */
  #latestTask = null;
  #isRunning = false;
  #timer = 0;

  /**
   * @template T
   * @param {() => Promise<T>} load
   * @param {(data: T) => void} onLoad Not called if `schedule` or `cancel` was called in the meantime.
   * @param {(error: unknown) => void} onError Called instead of `onLoad` if `load` fails.
   */
  schedule(load, onLoad, onError) {
    this.cancel();
    this.#latestTask = () =>
      load().then(
        (data) => () => onLoad(data),
        (error) => () => onError(error),
      );
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.#runLatestTask();
    }, kDebounceMs);
  }

  cancel() {
    this.#latestTask = null;
    clearTimeout(this.#timer);
  }

  async #runLatestTask() {
    const task = this.#latestTask;
    if (!task || this.#isRunning || this.#timer) return;
    this.#isRunning = true;
    const deliverResult = await task();
    this.#isRunning = false;
    if (task === this.#latestTask) deliverResult();
    else this.#runLatestTask();
  }
}
