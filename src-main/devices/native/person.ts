import { clock } from '../../base/clock';
import type { PersonInput } from '../../ports/device';
import { Listeners } from '../listeners';
import type { Helper } from './helper';

const RESTART_MS = 500;

/** Hears the person through a helper that does nothing else, from before the first input until the device closes. */
export class Person {
  readonly #listeners = new Listeners<PersonInput>();
  #isClosed = false;

  constructor(private readonly helper: Helper) {}

  /** Fails when the stop key could not be heard. */
  async start(): Promise<void> {
    await this.helper.call('startListening');
    void this.#relay();
  }

  listen(listener: (input: PersonInput) => void): () => void {
    return this.#listeners.add(listener);
  }

  close(): void {
    this.#isClosed = true;
  }

  async #relay(): Promise<void> {
    while (!this.#isClosed) {
      const heard = await this.helper
        .call('nextPersonInputs')
        .catch(() => new Promise<[]>((resume) => clock.after(RESTART_MS, () => resume([])).unref()));
      for (const input of heard) this.#listeners.tellApart(input);
    }
  }
}
