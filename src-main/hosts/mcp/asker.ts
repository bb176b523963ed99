import type { ServerContext } from '@modelcontextprotocol/server';
import type { RunEvent } from '../../../src-shared/events';
import type { Answer } from '../../../src-shared/requests';
import type { Ask } from '../common/requester';
import type { Reply } from './results';

/** A request of the client's that waits for a run. It is answered once. */
export interface Waiter {
  context: ServerContext;
  reply(reply: Reply): void;
  /** Answers that the run goes on. */
  putOff(): void;
}

/** A way to put the questions of one run to the person. */
export interface Asker {
  /** Rejects once the signal aborts, and when the person cannot be reached. `stop` ends the run. */
  ask(ask: Ask, signal: AbortSignal): Promise<Answer | 'stop'>;
  /** What the client's model should know while a question is open. */
  readonly whereabouts: string;
  /** The client has a question in hand, and will come back with its answer. */
  readonly isWithClient?: boolean;
  /** A request has come to wait. */
  attend?(waiter: Waiter): void;
  hear?(event: RunEvent): void;
  close?(): Promise<void>;
}
