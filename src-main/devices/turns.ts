import { abortable, withAny } from '../base/signals';
import { deviceClosed } from './failures';

/** Runs a device's gestures one at a time. `tidy` follows each, however it ends, and never rejects. */
export class Turns {
  readonly #closing = new AbortController();
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly tidy: () => unknown = () => {}) {}

  /** Once one of the signals has aborted, it fails with that reason. */
  take(signals: AbortSignal[], gesture: (signal: AbortSignal) => Promise<void>): Promise<void> {
    return withAny([...signals, this.#closing.signal], async (signal) => {
      const done = abortable(this.#last, signal).then(() => gesture(signal));
      const tidied = (this.#last = Promise.allSettled([this.#last, done]).then(this.tidy));
      // An abort does not wait for the tidying, but whatever comes next does.
      await done.finally(() => abortable(tidied, signal));
    });
  }

  /** Waits for the gestures so far and their tidying. Then `work`, which never rejects, has the next turn. */
  async finish(work?: () => unknown): Promise<void> {
    await (this.#last = this.#last.then(work));
  }

  close(): void {
    this.#closing.abort(deviceClosed());
  }
}
