import { Failure, hasCode } from '../../../src-shared/failure';
import type { Variables } from '../../base/environment';
import { focusLost, pasteRefused } from '../failures';
import { abortable } from '../../base/signals';
import { Child } from './child';

export interface Loan {
  text: string;
  /** The focused window and its ancestors. Only its program gets the text. */
  focus: number[];
  withPrimary: boolean;
}

export type KeeperRequest =
  /** Saves what the clipboard holds, and offers the text instead. */
  | ({ kind: 'lend' } & Loan)
  /** Waits for the paste to finish. Answers with a `PasteResult`. */
  | { kind: 'await' }
  /** Puts the earlier content back. `wasAsked`: the application was told to paste. */
  | { kind: 'end'; wasAsked: boolean }
  /** Stops answering a finished paste. Answers whether the keeper still has something to keep. */
  | { kind: 'settle' };

/**
 * Pastes through a keeper process. In X11 a clipboard lives in the process that owns it, so the keeper stays after
 * OSCAR has gone, or been killed, until somebody copies something else.
 */
export class Clipboard {
  readonly #env: Variables;
  #keeper: Child<KeeperRequest> | undefined;
  #isSettled = true;

  constructor(env: Variables) {
    this.#env = env;
  }

  /** `prepare` runs once the text is on offer, and gives the way to tell the application to paste. */
  async lend(loan: Loan, signal: AbortSignal, prepare: () => Promise<() => Promise<void>>): Promise<void> {
    const keeper = this.#start();
    this.#isSettled = false;
    let wasAsked = false;
    try {
      await abortable(keeper.ask({ kind: 'lend', ...loan }), signal);
      const paste = await prepare();
      signal.throwIfAborted();
      wasAsked = true;
      await paste().catch((error: unknown) => {
        wasAsked = !hasCode(error, 'focus-lost');
        throw error;
      });
      const result = await abortable(keeper.ask({ kind: 'await' }), signal);
      if (result !== 'pasted') throw result === 'diverted' ? focusLost() : pasteRefused();
    } finally {
      // An abort does not wait for a keeper that is still starting or saving: it ends the loan right after.
      const ended = keeper.ask({ kind: 'end', wasAsked }).catch(() => {});
      if (wasAsked || !signal.aborted) await ended;
    }
  }

  /** Call it before input that may paste, which must get the person's own clipboard. */
  async settle(): Promise<void> {
    if (this.#isSettled) return;
    this.#isSettled = true;
    await this.#keeper?.ask({ kind: 'settle' }).catch(() => {});
  }

  async close(): Promise<void> {
    const keeper = this.#keeper;
    if (!keeper) return;
    if (await keeper.ask({ kind: 'settle' }).catch(() => false)) return keeper.abandon();
    keeper.kill();
    await keeper.exited;
  }

  #start(): Child<KeeperRequest> {
    if (!this.#keeper || this.#keeper.died.aborted) {
      const death = new Failure(
        'script',
        'clipboard-died',
        'The process that pastes ended, so the text may be missing and the clipboard may be empty.',
        'Look at the field before typing again.',
      );
      this.#keeper = new Child('clipboard', this.#env, death);
    }
    return this.#keeper;
  }
}
