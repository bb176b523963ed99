import type { ProtocolEra, ServerContext } from '@modelcontextprotocol/server';
import { Failure } from '../../../src-shared/failure';
import type { Assistant, Look, RunOrder } from '../../ports/assistant';
import type { Job } from '../common/errand';
import { Call, type Reply } from './call';

/** The person's flags on the command. No tool has an argument for any of them. */
export type Flags = Pick<RunOrder, 'device' | 'mode' | 'maxSteps' | 'maxCost'> & { yes?: boolean };

/** One client's use of the one mouse and keyboard. */
export class Session {
  private call?: Call;
  /** Settles when the latest request for a run has been answered. */
  private answered: Promise<unknown> = Promise.resolve();
  private readonly pending = new Set<Promise<unknown>>();

  constructor(
    readonly assistant: Assistant,
    readonly flags: Flags,
  ) {}

  /** A model that sends a script and a look together wants to see what the script did. */
  observe(): Promise<Look> {
    return this.track(this.answered.then(() => this.assistant.observe(this.flags.device)));
  }

  async run(
    job: () => Job | Promise<Job>,
    context: ServerContext,
    client: { era: ProtocolEra; canAsk: boolean },
  ): Promise<Reply> {
    const state = context.mcpReq.requestState();
    const call = state === undefined ? this.begin(job, client) : this.call;
    if (!call || (state !== undefined && !call.awaits(state))) {
      const message = 'That question is no longer open, so the answer approved nothing.';
      throw new Failure('setup', 'withdrawn', message, 'Observe to see how far its run came.');
    }
    const reply = call.serve(context);
    this.answered = reply.catch(() => {});
    return reply;
  }

  /** `close` waits for this work, which may still be connecting and would leave processes that nobody ends. */
  track<T>(work: Promise<T>): Promise<T> {
    this.pending.add(work);
    return work.finally(() => this.pending.delete(work));
  }

  async close(): Promise<void> {
    await this.call?.stop();
    await Promise.allSettled(this.pending);
  }

  /** A second run is refused rather than queued, as it was written for a screen that the first may never reach. */
  private begin(job: () => Job | Promise<Job>, { era, canAsk }: { era: ProtocolEra; canAsk: boolean }): Call {
    const earlier = this.call;
    if (earlier && !earlier.isUnattended) {
      const message = 'Another run is going on, so this one was not begun.';
      throw new Failure('setup', 'busy', message, 'Wait for its result, and send one run at a time.');
    }
    const { device, mode, maxSteps, maxCost, yes } = this.flags;
    const approver = yes ? 'yes' : canAsk ? 'person' : 'nobody';
    const order = async (): Promise<RunOrder> => {
      // With that its question is void, so this run gains nothing by clicking Yes in the client's window.
      await earlier?.stop();
      return { ...(await job()), device, mode, maxSteps, maxCost, approver };
    };
    return (this.call = new Call(this.assistant, order(), era));
  }
}
