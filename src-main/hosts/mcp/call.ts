import { randomUUID } from 'node:crypto';
import {
  type CallToolResult,
  inputRequired,
  type InputRequiredResult,
  type ProtocolEra,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { RunEvent as Progress } from '../../../resources/library';
import { messageOf } from '../../../src-shared/failure';
import type { Answer } from '../../../src-shared/requests';
import type { Assistant, RunOrder } from '../../ports/assistant';
import { type Ask, runErrand } from '../common/errand';
import { answerOf, formOf } from './forms';
import { type Circumstances, toolResultOf } from './results';

export type Reply = CallToolResult | InputRequiredResult;

/** A client gives up on a call that is silent for a minute, and a model or a person may take longer. */
const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 600_000;
const LAST_STEPS = 8;
const NOBODY =
  'This client cannot put questions to the user. Tell the user, who can do it by hand, use a client with elicitation, or add --yes to the "oscar mcp" command.';

/**
 * One run for a client. Before the protocol's 2026 revision that is one request, during which the server asks the
 * person. Since then a question ends the request, and the client sends it again with the answer: the run is held
 * in between, and is never begun anew.
 */
export class Call {
  readonly ended: Promise<CallToolResult>;
  private readonly stopping = new AbortController();
  private readonly circumstances: Circumstances;
  private status = 'Starting';
  private count = 0;
  /** The request that waits for this run. */
  private request?: { context: ServerContext; reply: (reply: Reply) => void };
  /** The question that the client has been given, and has yet to come back with. */
  private given?: { state: string; take: (reply: unknown) => void };
  /** Gives the next question, which came up while no request was waiting. */
  private due?: () => void;

  constructor(
    assistant: Assistant,
    order: Promise<RunOrder>,
    private readonly era: ProtocolEra,
  ) {
    this.circumstances = { isTask: false, lastSteps: [] };
    this.ended = order.then(async (ready) => {
      this.circumstances.isTask = !ready.script && !ready.routine;
      const result = await runErrand(assistant, ready, {
        signal: this.stopping.signal,
        ifUnasked: NOBODY,
        onProgress: (progress) => this.hear(progress),
        ask: (ask, withdrawn) => this.ask(ask, withdrawn),
      });
      return toolResultOf(result, this.circumstances);
    });
  }

  /** No request waits for it: it has ended, was cancelled, or holds for an answer that may never come. */
  get isUnattended(): boolean {
    return this.request === undefined || this.stopping.signal.aborted;
  }

  awaits(state: unknown): boolean {
    return this.given !== undefined && this.given.state === state;
  }

  /** Resolves once input has ended. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.ended.catch(() => {});
  }

  /** Answers a request with the run's result, or with its next question. */
  async serve(context: ServerContext): Promise<Reply> {
    const { signal, inputResponses } = context.mcpReq;
    const stop = (): void => this.stopping.abort();
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    const heartbeat = setInterval(() => this.tell(), HEARTBEAT_MS);
    const question = new Promise<Reply>((reply) => (this.request = { context, reply }));
    const { given } = this;
    this.given = undefined;
    given?.take(inputResponses?.answer);
    this.due?.();
    this.tell();
    try {
      return await Promise.race([this.ended, question]);
    } finally {
      if (this.request?.context === context) this.request = undefined;
      clearInterval(heartbeat);
      signal.removeEventListener('abort', stop);
    }
  }

  private hear({ type, text }: Progress): void {
    if (type === 'log') return;
    if (type === 'step') this.circumstances.lastSteps = [...this.circumstances.lastSteps, text].slice(-LAST_STEPS);
    this.status = text.slice(0, 300);
    this.tell();
  }

  private tell(): void {
    const { _meta, notify, signal } = this.request?.context.mcpReq ?? {};
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined || signal?.aborted) return;
    const params = { progressToken, progress: ++this.count, message: this.status };
    // A client that has gone cancels the request, which stops the run.
    notify?.({ method: 'notifications/progress', params }).catch(() => {});
  }

  private async ask(ask: Ask, withdrawn: AbortSignal): Promise<Answer> {
    try {
      const answer = answerOf(
        ask,
        await (this.era === 'legacy' ? this.push(ask, withdrawn) : this.give(ask, withdrawn)),
      );
      const words = answer.kind === 'decline' ? answer.message : undefined;
      this.circumstances.remark = words && `The user says: ${JSON.stringify(words)}.`;
      return answer;
    } catch (error) {
      if (!withdrawn.aborted) this.circumstances.remark = `No answer came from the user (${messageOf(error)}).`;
      return { kind: 'decline' };
    }
  }

  private async push(ask: Ask, signal: AbortSignal): Promise<unknown> {
    const request = { method: 'elicitation/create', params: formOf(ask) } as const;
    return this.request?.context.mcpReq.send(request, { signal, timeout: ANSWER_MS });
  }

  private give(ask: Ask, withdrawn: AbortSignal): Promise<unknown> {
    return new Promise((take, reject) => {
      const timer = setTimeout(() => reject(new Error('ten minutes passed')), ANSWER_MS).unref();
      const give = (): void => {
        const { request } = this;
        this.due = request ? undefined : give;
        if (!request) return;
        // It cannot be guessed, and is good for this one question.
        const state = randomUUID();
        this.given = {
          state,
          take(reply) {
            clearTimeout(timer);
            take(reply);
          },
        };
        this.request = undefined;
        const inputRequests = { answer: inputRequired.elicit(formOf(ask)) };
        request.reply(inputRequired({ inputRequests, requestState: state }));
      };
      withdrawn.addEventListener('abort', () => {
        clearTimeout(timer);
        if (this.due === give) this.due = undefined;
        reject(new Error('it was withdrawn'));
      });
      give();
    });
  }
}
