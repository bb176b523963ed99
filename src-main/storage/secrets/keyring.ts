import { Failure, messageOf, setupFailure } from '../../../src-shared/failure';

/** The system's secret store, as one home sees it. */
export interface Keyring {
  /** Rejects unless the store answers. */
  probe(): Promise<unknown>;
  get(name: string): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
}

/** How long the store may take to answer, and a person to answer its password prompt. */
export const ANSWER_LIMIT_MS = 10_000;
export const PROMPT_LIMIT_MS = 120_000;

export function keyringFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return setupFailure(
    'no-secret-store',
    `The system's secret store cannot be used (${messageOf(error)}).`,
    'Start it (on Linux: GNOME Keyring, KWallet or KeePassXC), or keep the secret in a file or in memory.',
  );
}
