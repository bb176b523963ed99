import { clock } from '../base/clock';
import type { ModelEvent, Tool } from '../ports/model';
import type { Fault } from './faults';

export interface Patience {
  retries: number;
  /** Doubles with each retry. */
  firstWaitMs: number;
  /** Also caps what a server asks for in Retry-After. */
  longestWaitMs: number;
  /** How long a server may send nothing, not even a ping. */
  silenceMs: number;
}

export const PATIENCE: Patience = { retries: 4, firstWaitMs: 1000, longestWaitMs: 60_000, silenceMs: 120_000 };
/** For a connection test, which someone is waiting for. */
export const HASTE: Partial<Patience> = { retries: 1, longestWaitMs: 2000 };

/** What every attempt at one reply shares. */
export interface Question<Bill> {
  tools: readonly Tool[];
  signal: AbortSignal;
  onProgress: (progress: ModelEvent) => void;
  /** Each attempt that the server counted adds to it. Failed and aborted ones are billed too, with the next reply. */
  spent: Bill[];
}

export type Attempt<T> = { value: T } | { fault: Fault };

/** Retries what is transient. The SDKs' own retries are silent, and end once a stream has begun. */
export async function withRetries<T>(
  attempt: () => Promise<Attempt<T>>,
  { retries, firstWaitMs, longestWaitMs }: Patience,
  { signal, onProgress }: Question<unknown>,
): Promise<T> {
  for (let retried = 0; ; retried++) {
    signal.throwIfAborted();
    const outcome = await attempt();
    signal.throwIfAborted();
    if ('value' in outcome) return outcome.value;
    const { failure, transient, retryAfterMs } = outcome.fault;
    // An address that has never answered is more likely wrong than down, and the user should hear so soon.
    const allowed = failure.problem.kind === 'setup' ? Math.min(1, retries) : retries;
    if (!transient || retried >= allowed) throw failure;
    const waitMs = Math.min(retryAfterMs ?? firstWaitMs * 2 ** retried, longestWaitMs);
    onProgress({ type: 'model.retrying', reason: failure.problem.message, waitMs });
    await clock.sleep(waitMs, signal);
  }
}
