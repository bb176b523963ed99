import type { Mode } from '../../src-shared/action';
import type { Command } from '../../src-shared/commands';
import type { EventBody, EventOf } from '../../src-shared/events';
import type { PlanEdit } from '../../src-shared/plan';
import { type Answer, ANSWERS, type Request } from '../../src-shared/requests';
import { WORDING } from '../../src-shared/wording';
import { describeRefusal, describeUnasked, type Refusable } from '../../src-shared/wording/endings';
import { clock } from '../base/clock';
import { abortable } from '../base/signals';
import type { RunOrder } from '../ports/assistant';
import { GiveUp, Redirect, Unasked } from './interruptions';

/** A hand that has just pressed a button comes to rest within this long, and may drift for at most the longer time. */
const REST_MS = 1000;
const DRIFT_MS = 4000;

export type Intervention =
  | { kind: 'message'; text: string }
  | { kind: 'declined'; what: string; text: string }
  | { kind: 'edit'; subtasks: PlanEdit }
  | { kind: 'handed-back' };

export type Emit = (event: EventBody) => void;

/** The person's hold on a run: stop, pause, requests, and changes of course. */
export class Supervision {
  holds = 0;
  /** A planner has the work in hand, and can take a new course. A routine has one only while it is repaired. */
  hasPlanner = false;
  private readonly inbox: Intervention[] = [];
  private work = new AbortController();
  private stop?: GiveUp;
  private pause?: { ended: Promise<void>; end: () => void };
  private open?: { id: number; request: Request; close: (answer: Answer) => void };
  private lastRequestId = 0;
  private calm = { since: clock.now(), until: clock.now() + REST_MS };

  constructor(
    public mode: Mode,
    readonly approver: RunOrder['approver'],
    private readonly emit: Emit,
  ) {}

  /** Aborts with a `GiveUp` or a `Redirect`. */
  get signal(): AbortSignal {
    return this.work.signal;
  }

  /** Paused, or waiting for an answer. */
  get isHeld(): boolean {
    return this.pause !== undefined || this.open !== undefined;
  }

  receive(command: Exclude<Command, { type: 'revoke-grants' | 'widen-permit' | 'narrow-permit' }>): void {
    if (this.stop) return;
    switch (command.type) {
      case 'stop':
        this.stop = new GiveUp('stopped', WORDING.en.endings.stopped);
        this.interrupt(this.stop);
        // Work that was already unwinding for a change of course must end in the stop as well.
        this.work = new AbortController();
        this.work.abort(this.stop);
        return this.emit({ type: 'stopping' });
      case 'pause':
        return this.hold('command');
      case 'take-over':
        this.hold('take-over');
        return this.redirect({ kind: 'handed-back' });
      case 'resume':
        return this.resume();
      case 'answer':
        return this.answer(command.requestId, command.answer);
      case 'steer':
        return this.steer(command.text);
      case 'edit-plan':
        if (!this.hasPlanner) return;
        this.redirect({ kind: 'edit', subtasks: command.subtasks });
        return this.resume();
      case 'set-mode':
        this.mode = command.mode;
        return this.emit({ type: 'mode', mode: command.mode });
    }
  }

  /** Moving the mouse pauses the run, except to answer a request and in the moment after. */
  personPointed(): void {
    const now = clock.now();
    if (this.approver !== 'person' || this.open || this.stop) return;
    if (now < this.calm.until) this.calm.until = Math.min(now + REST_MS, this.calm.since + DRIFT_MS);
    else this.hold('mouse');
  }

  /** Waits out a pause, and throws if the run was stopped or redirected. */
  async safePoint(): Promise<void> {
    this.signal.throwIfAborted();
    while (this.pause) await this.unlessInterrupted(this.pause.ended);
  }

  /** Undefined when there is no person. `--yes` approves plans and steps, but it cannot vouch for a result or lift a limit. */
  async ask(request: Request): Promise<Answer | undefined> {
    this.signal.throwIfAborted();
    if (this.approver !== 'person') {
      return this.approver === 'yes' && ['plan', 'replan', 'step'].includes(request.kind)
        ? { kind: 'approve' }
        : undefined;
    }
    const id = ++this.lastRequestId;
    this.holds++;
    let answer: Answer | undefined;
    try {
      answer = await this.unlessInterrupted(
        new Promise<Answer>((close) => {
          this.open = { id, request, close };
          this.emit({ type: 'request', requestId: id, request });
        }),
      );
      return answer;
    } finally {
      this.open = undefined;
      this.emit({ type: 'request.closed', requestId: id, answer });
    }
  }

  /** What to throw for a request that was not approved: with a message the planner goes on, otherwise the run ends. */
  refusal(request: Refusable, answer: Answer | undefined, what: string): Error {
    const text = answer?.kind === 'decline' ? answer.message : answer?.kind === 'reply' ? answer.text : undefined;
    if (text !== undefined && this.hasPlanner) return this.changeOfCourse({ kind: 'declined', what, text });
    const outcome = request.kind === 'loop' ? 'looping' : 'declined';
    return answer ? new GiveUp(outcome, describeRefusal(request)) : new Unasked(outcome, describeUnasked(what));
  }

  changeOfCourse(intervention: Intervention): Error {
    this.redirect(intervention);
    return this.signal.reason as Error;
  }

  /** Once the interrupted work has unwound: what the user asked for, and a new signal for the work that follows. */
  takeInterventions(): Intervention[] {
    if (this.stop) throw this.stop;
    if (this.signal.aborted) this.work = new AbortController();
    return this.inbox.splice(0);
  }

  private redirect(intervention: Intervention): void {
    if (!this.hasPlanner) return;
    this.inbox.push(intervention);
    this.interrupt(new Redirect());
  }

  private interrupt(reason: Error): void {
    this.open = undefined;
    this.work.abort(reason);
  }

  private steer(text: string): void {
    if (this.open?.request.kind === 'question') return this.answer(this.open.id, { kind: 'reply', text });
    if (!this.hasPlanner)
      return this.emit({ type: 'notice', text: 'This script runs without a model, so it cannot be steered.' });
    this.emit({ type: 'steered', text });
    this.redirect({ kind: 'message', text });
    this.resume();
  }

  private answer(requestId: number, answer: Answer): void {
    const { open } = this;
    if (open?.id !== requestId || !ANSWERS[open.request.kind].includes(answer.kind)) return;
    this.open = undefined;
    open.close(answer);
    this.resume();
  }

  private hold(by: EventOf<'paused'>['by']): void {
    if (this.pause && by !== 'take-over') return;
    let end = (): void => {};
    this.pause ??= { ended: new Promise((resolve) => (end = resolve)), end };
    this.holds++;
    this.emit({ type: 'paused', by });
  }

  private resume(): void {
    const { pause } = this;
    this.calm = { since: clock.now(), until: clock.now() + REST_MS };
    if (!pause) return;
    this.pause = undefined;
    // Whatever was looked at during the pause is as stale as what was looked at before it.
    this.holds++;
    pause.end();
    this.emit({ type: 'resumed' });
  }

  private async unlessInterrupted<T>(waiting: Promise<T>): Promise<T> {
    const { signal } = this;
    const value = await abortable(waiting, signal);
    signal.throwIfAborted();
    return value;
  }
}
