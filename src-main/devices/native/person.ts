import { clock } from '../../base/clock';
import type { PersonInput } from '../../ports/device';
import type { Helper } from './helper';

const RESTART_MS = 500;

/** Hears the person through a helper that does nothing else, from before the first input until the device closes. */
export class Person {
  readonly #listeners = new Set<(input: PersonInput) => void>();
  #isClosed = false;

  constructor(private readonly helper: Helper) {}

  /** Fails when the stop key could not be heard. */
  async start(): Promise<void> {
    await this.helper.call('startListening');
    void this.#relay();
  }

  listen(listener: (input: PersonInput) => void): () => void {
    const entry = (input: PersonInput): void => listener(input);
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  close(): void {
    this.#isClosed = true;
  }

  async #relay(): Promise<void> {
    while (!this.#isClosed) {
      const heard = await this.helper
        .call('nextPersonInputs')
        .catch(() => new Promise<[]>((resume) => clock.after(RESTART_MS, () => resume([])).unref()));
      // Apart from our own work, so that a listener's bug cannot end the listening.
      for (const input of heard) for (const listener of this.#listeners) queueMicrotask(() => listener(input));
    }
  }
}
