import { Failure } from '../../src-shared/failure';
import type { Routine } from '../../src-shared/routines';

/** A replay lacks values. How to give them differs from host to host. */
export class MissingParams extends Failure {}

/** `name` is a routine's name or the path of its file. To replay one, give `Assistant.start` an order with `routine`. */
export interface Routines {
  /** The user's by name, then the bundled ones. */
  list(): Promise<Routine[]>;
  read(name: string): Promise<Routine>;
  /**
   * Makes a draft of a verified run. Unless `merge` is false, that may take one model call. `notes` say what the user
   * should look at before replaying it.
   */
  save(runId: string, options?: { name?: string; merge?: boolean }): Promise<{ routine: Routine; notes: string[] }>;
  /** A `hotkey` of null takes it away. */
  change(name: string, change: { name?: string; hotkey?: string | null }): Promise<Routine>;
  delete(name: string): Promise<void>;
  /** Writes the repairs on offer into the file, or forgets them. */
  settleRepairs(name: string, verdict: 'accept' | 'reject'): Promise<Routine>;
}
