import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import type { RunEvent as PublicEvent } from '../../../resources/library';
import { messageOf } from '../../../src-shared/failure';
import type { Answer } from '../../../src-shared/requests';
import { clock, type Timer } from '../../base/clock';
import type { Assistant, RunOrder } from '../../ports/assistant';
import { type Ask, runFor } from '../common/requester';
import type { Asker, Waiter } from './asker';
import { type Circumstances, type Reply, runningResultOf, toolResultOf } from './results';

/** For clients that give up on silence. Most give up after a fixed time, whatever they hear. */
const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 600_000;
/** Long enough for a client to ask its user whether it may use the tool that waits. */
const ABANDONED_MS = 300_000;
const LAST_STEPS = 8;

/** Who is asked, or else what to tell a client for which nobody can be. */
export type Approval = { asker: Asker } | { ifUnasked: string };

/** One run for a client. It lasts over any number of requests, is never begun anew, and keeps its result. */
export class ClientRun {
  /** The run's own id, once it has begun. */
  id: string;
  isOver = false;
  readonly ended: Promise<CallToolResult>;
  private readonly stopping = new AbortController();
  private readonly circumstances: Circumstances = { isTask: false, lastSteps: [] };
  private readonly waiters = new Set<Waiter>();
  private asker?: Asker;
  private status = 'Starting';
  private steps = 0;
  private count = 0;
  private questions = 0;
  private abandonment?: Timer;

  constructor(
    /** Stands for the id while the run is starting, which can take long where the system asks for consent. */
    readonly ticket: string,
    assistant: Assistant,
    order: Promise<RunOrder>,
    approvalFor: (waiting: () => Waiter | undefined) => Approval,
  ) {
    this.id = ticket;
    const approval = approvalFor(() => [...this.waiters].at(-1));
    if ('asker' in approval) this.asker = approval.asker;
    this.ended = this.run(assistant, order, 'ifUnasked' in approval ? approval.ifUnasked : '');
    // The reason why it could not begin is kept for whoever comes to ask.
    this.ended.catch(() => {});
  }

  /** It may yet send input. */
  get isLive(): boolean {
    return !this.isOver && !this.stopping.signal.aborted;
  }

  /** Resolves once input has ended. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.ended.catch(() => {});
  }

  /** Answers a request with the run's result, with its next question or, after `waitMs`, with word that it goes on. */
  serve(context: ServerContext, waitMs: number): Promise<Reply> {
    if (this.isOver) return this.ended;
    const { signal } = context.mcpReq;
    return new Promise((resolve) => {
      const stop = (): void => this.stopping.abort();
      const heartbeat = clock.every(HEARTBEAT_MS, () => this.tell());
      const deadline = clock.after(waitMs, () => waiter.putOff());
      const reply = (given: Reply | Promise<Reply>): void => {
        if (!this.waiters.delete(waiter)) return;
        heartbeat.cancel();
        deadline.cancel();
        signal.removeEventListener('abort', stop);
        this.expectClient();
        resolve(given);
      };
      const waiter: Waiter = { context, reply, putOff: () => reply(this.runningResult()) };
      const finish = (): void => reply(this.ended);
      this.waiters.add(waiter);
      this.expectClient();
      this.ended.then(finish, finish);
      if (signal.aborted) stop();
      signal.addEventListener('abort', stop);
      if (this.isLive) this.asker?.attend?.(waiter);
      this.tell();
    });
  }

  private async run(assistant: Assistant, order: Promise<RunOrder>, ifUnasked: string): Promise<CallToolResult> {
    try {
      const ready = await order;
      this.circumstances.isTask = !ready.script && !ready.routine;
      const result = await runFor(assistant, ready, {
        signal: this.stopping.signal,
        ifUnasked,
        onEvent: (event) => {
          this.id = event.runId;
          this.asker?.hear?.(event);
        },
        onProgress: (progress) => this.hear(progress),
        ask: (ask, withdrawn) => this.ask(ask, withdrawn),
      });
      return toolResultOf(result, this.circumstances);
    } finally {
      await this.asker?.close?.();
      this.asker = undefined;
      this.isOver = true;
      this.abandonment?.cancel();
    }
  }

  private runningResult(): CallToolResult {
    const whereabouts = this.questions > 0 ? this.asker?.whereabouts : undefined;
    return runningResultOf({ runId: this.id, status: this.status, steps: this.steps, whereabouts });
  }

  /** Starts the time afresh in which a request must come, unless one is waiting. */
  private expectClient(): void {
    this.abandonment?.cancel();
    if (this.waiters.size > 0 || !this.isLive) return;
    const abandon = (): void => {
      if (this.asker?.isWithClient || !this.isLive) return;
      this.circumstances.remark = 'Nobody waited for it for five minutes, so OSCAR stopped it.';
      this.stopping.abort();
    };
    this.abandonment = clock.after(ABANDONED_MS, abandon).unref();
  }

  private hear({ type, text }: PublicEvent): void {
    if (type === 'log') return;
    if (type === 'step') {
      this.steps++;
      this.circumstances.lastSteps = [...this.circumstances.lastSteps, text].slice(-LAST_STEPS);
    }
    this.status = text.slice(0, 300);
    this.tell();
  }

  private tell(): void {
    for (const { context } of this.waiters) {
      const { _meta, notify, signal } = context.mcpReq;
      const progressToken = _meta?.progressToken;
      if (progressToken === undefined || signal.aborted) continue;
      const params = { progressToken, progress: ++this.count, message: this.status };
      // A client that has gone cancels the request, which stops the run.
      notify({ method: 'notifications/progress', params }).catch(() => {});
    }
  }

  private async ask(ask: Ask, withdrawn: AbortSignal): Promise<Answer> {
    const over = new AbortController();
    const timer = clock.after(ANSWER_MS, () => over.abort(new Error('Ten minutes passed.'))).unref();
    withdrawn.addEventListener('abort', () => over.abort(new Error('It was withdrawn.')));
    this.questions++;
    try {
      const answer = (await this.asker?.ask(ask, over.signal)) ?? { kind: 'decline' };
      if (answer === 'stop') {
        this.circumstances.remark = 'The user stopped it.';
        this.stopping.abort();
        return { kind: 'decline' };
      }
      const words = answer.kind === 'decline' ? answer.message : undefined;
      if (this.isLive) this.circumstances.remark = words && `The user says: ${JSON.stringify(words)}.`;
      return answer;
    } catch (error) {
      const cause = messageOf(over.signal.aborted ? over.signal.reason : error);
      if (!withdrawn.aborted) this.circumstances.remark = `No answer came from the user. ${cause}`;
      return { kind: 'decline' };
    } finally {
      this.questions--;
      timer.cancel();
      // What the person has just approved is not cut short because the client was slow meanwhile.
      this.expectClient();
    }
  }
}
