import { Failure } from '../../../../src-shared/failure';
import { abortable } from '../../../base/signals';
import type { Env } from '../address';
import { Child } from '../child';
import type { Connection } from '../connection';
import { findFramework, inputServers, relaysOf, VARIABLES } from './search';

export type KeeperRequest =
  /** Answers whether keys now get through as they are. `focus` is the focused window and its ancestors. */
  { kind: 'set-aside'; env: Env; focus: number[] } | { kind: 'put-back' };

/** What becomes of keys on their way to an application. */
export interface Passage {
  /** False when an input method may make something else of them. */
  isClear: boolean;
  /** The input method's processes, if keys pass through one. */
  relays: number[];
}

/** Waits until the application has told the input method which field has the keyboard. */
type FocusTakenUp = (relays: number[]) => Promise<void>;

/** Sets an input method aside while keys are typed. A keeper process does it, which puts it back even if OSCAR is killed. */
export class InputMethod {
  readonly #x: Connection;
  readonly #env: Env;
  #keeper: Child<KeeperRequest> | undefined;
  #isAside = false;

  constructor(x: Connection, env: Env) {
    this.#x = x;
    this.#env = Object.fromEntries(VARIABLES.map((name) => [name, env[name]]));
  }

  async setAside(focus: number[], focusTakenUp: FocusTakenUp, signal: AbortSignal): Promise<Passage> {
    const passage = await abortable(this.#look(focusTakenUp), signal);
    // A keeper may be about to put it back in this window, and holds off only when asked.
    if (!passage.isKnown || (passage.isClear && !this.#keeper)) return passage;
    this.#isAside = true;
    const asked = this.#start().ask({ kind: 'set-aside', env: this.#env, focus });
    return {
      relays: passage.relays,
      isClear:
        (await abortable(
          asked.catch(() => false),
          signal,
        )) === true,
    };
  }

  /** Never rejects. */
  async putBack(): Promise<void> {
    if (!this.#isAside) return;
    this.#isAside = false;
    await this.#keeper?.ask({ kind: 'put-back' }).catch(() => {});
  }

  /** The keeper ends by itself, once it has nothing left to put back. */
  close(): void {
    this.#keeper?.abandon();
  }

  async #look(focusTakenUp: FocusTakenUp): Promise<Passage & { isKnown: boolean }> {
    const framework = await findFramework(this.#env);
    if (!framework) return { isKnown: false, isClear: (await inputServers(this.#x)).length === 0, relays: [] };
    try {
      const relays = await relaysOf(this.#x, framework);
      // Until then it answers for the window that had the keyboard before.
      if (framework.isPerWindow) await focusTakenUp(relays);
      const isComposing = await framework.isComposing().catch(() => true);
      return { isKnown: true, isClear: !isComposing, relays };
    } finally {
      framework.close();
    }
  }

  #start(): Child<KeeperRequest> {
    if (!this.#keeper || this.#keeper.died.aborted) {
      const death = new Failure('script', 'input-died', 'The process that switches the input method ended.', '');
      this.#keeper = new Child('input-method', this.#env, death);
    }
    return this.#keeper;
  }
}
