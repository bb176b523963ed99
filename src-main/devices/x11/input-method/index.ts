import { Failure } from '../../../../src-shared/failure';
import { abortable } from '../../../base/signals';
import type { Session } from '../../freedesktop/session';
import { Child } from '../child';
import type { Connection } from '../connection';
import type { Buses } from './framework';
import { findFramework, inputServers, relaysOf } from './search';

export type KeeperRequest =
  /** Answers whether keys now get through as they are. `focus` is the focused window and its ancestors. */
  { kind: 'set-aside'; buses: Buses; focus: number[] } | { kind: 'put-back' };

/** What becomes of keys on their way to an application. */
export interface KeyRoute {
  /** False when an input method may make something else of them. */
  isClear: boolean;
  /** The input method's processes, if keys pass through one. */
  relays: number[];
}

/** Waits until the application has told the input method which field has the keyboard. */
type FocusCaughtUp = (relays: number[]) => Promise<void>;

/** Sets an input method aside while keys are typed. A keeper process does it, which puts it back even if OSCAR is killed. */
export class InputMethod {
  readonly #x: Connection;
  readonly #session: Session;
  #keeper: Child<KeeperRequest> | undefined;
  #isAside = false;

  constructor(x: Connection, session: Session) {
    this.#x = x;
    this.#session = session;
  }

  async setAside(focus: number[], focusCaughtUp: FocusCaughtUp, signal: AbortSignal): Promise<KeyRoute> {
    const route = await abortable(this.#look(focusCaughtUp), signal);
    // A keeper may be about to put it back in this window, and holds off only when asked.
    if (!route.isKnown || (route.isClear && !this.#keeper)) return route;
    this.#isAside = true;
    const { bus, ibus, display } = this.#session;
    const asked = this.#start().ask({ kind: 'set-aside', buses: { bus, ibus, display }, focus });
    return {
      relays: route.relays,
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

  async #look(focusCaughtUp: FocusCaughtUp): Promise<KeyRoute & { isKnown: boolean }> {
    const framework = await findFramework(this.#session);
    if (!framework) return { isKnown: false, isClear: (await inputServers(this.#x)).length === 0, relays: [] };
    try {
      const relays = await relaysOf(this.#x, framework);
      // Until then it answers for the window that had the keyboard before.
      if (framework.isPerWindow) await focusCaughtUp(relays);
      const isComposing = await framework.isComposing().catch(() => true);
      return { isKnown: true, isClear: !isComposing, relays };
    } finally {
      framework.close();
    }
  }

  #start(): Child<KeeperRequest> {
    if (!this.#keeper || this.#keeper.died.aborted) {
      const death = new Failure('script', 'input-died', 'The process that switches the input method ended.', '');
      this.#keeper = new Child('input-method', this.#session.variables, death);
    }
    return this.#keeper;
  }
}
