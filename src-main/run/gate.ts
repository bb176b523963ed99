import { type Action, isReading, type Risk, type Step } from '../../src-shared/action';
import { Failure } from '../../src-shared/failure';
import type { Subtask } from '../../src-shared/plan';
import type { Proposal, Verdict } from '../script/gate';
import { describeStep } from './history';
import type { Limits } from './limits';
import { LoopWatch } from './loops';
import type { Emit, Supervision } from './supervision';

/** These change nothing by themselves, so a subtask's declared risk waits for its first real input. */
export const HARMLESS = new Set<Action['verb']>(['hover', 'scroll', 'focus', 'launch', 'readFile', 'readSecret']);

/** Every input passes here at the moment it is made, whoever asked for it. */
export class Gate {
  readonly loops = new LoopWatch();
  private lastStepId = 0;
  private readonly grants = new Map<string, Action>();
  /** Subtasks whose ordinary steps the user has approved in one go, and those whose declared risk was accepted. */
  private readonly widened = new Set<number>();
  private readonly accepted = new Set<number>();

  constructor(
    private readonly supervision: Supervision,
    private readonly limits: Limits,
    private readonly emit: Emit,
    /** Publishes the screen as it is, so that a request shows its target. */
    private readonly showScreen: () => Promise<void>,
    /** A script that the user wrote may repeat itself as it likes. */
    public watchesLoops: boolean,
  ) {}

  async admit(proposal: Proposal, subtask: Subtask | undefined): Promise<Verdict> {
    const { action, line, grantKey, edited } = proposal;
    const step: Step = { id: ++this.lastStepId, subtaskId: subtask?.id ?? 0, action, line };
    const isInput = !isReading(action);
    if (isInput) await this.limits.beforeStep();
    if (isInput && this.watchesLoops && this.loops.wouldLoop(proposal)) await this.askAboutLoop(step);
    // The mode and the grants may change during a pause, so they are read after it.
    await this.supervision.safePoint();

    const isFlagged = subtask?.risk !== undefined && !this.accepted.has(subtask.id) && !HARMLESS.has(action.verb);
    const risk: Risk | undefined =
      proposal.risk ?? (isFlagged ? { kind: 'flagged', because: subtask.risk ?? '' } : undefined);
    const isSupervised = this.supervision.mode === 'supervised' && !edited && !this.widened.has(step.subtaskId);
    const isGranted = this.grants.has(grantKey) && risk?.kind !== 'flagged';
    if (!(risk || isSupervised) || isGranted) return { kind: 'go', step };

    if (this.supervision.approver === 'person') await this.showScreen();
    const request = { kind: 'step', step, risk } as const;
    const answer = await this.supervision.ask(request);
    if (answer?.kind === 'edit-step' && isInput) return { kind: 'edit', text: answer.text, target: answer.target };
    if (answer?.kind === 'skip' || answer?.kind === 'edit-step') {
      this.emit({ type: 'step.finished', step, status: 'skipped' });
      return { kind: 'skip' };
    }
    if (answer?.kind !== 'approve')
      throw this.supervision.refusal(
        request,
        answer,
        `the step ${describeStep(step)}${risk ? `, which is risky (${risk.kind})` : ''}`,
      );
    if (risk?.kind === 'flagged') this.accepted.add(step.subtaskId);
    if (answer.scope === 'subtask') this.widened.add(step.subtaskId);
    if (answer.scope === 'run') {
      this.grants.set(grantKey, action);
      this.emit({ type: 'grants', grants: [...this.grants.values()] });
    }
    return { kind: 'go', step };
  }

  revoke(): void {
    this.grants.clear();
    this.forgetSubtasks();
    this.emit({ type: 'grants', grants: [] });
  }

  /** A declared risk is put to the user for each row of a job, unless they have approved the whole subtask. */
  newRow(): void {
    for (const id of this.accepted) if (!this.widened.has(id)) this.accepted.delete(id);
  }

  /** What was approved for a subtask does not carry over to a new plan or a new goal. */
  forgetSubtasks(): void {
    this.widened.clear();
    this.accepted.clear();
  }

  private async askAboutLoop(step: Step): Promise<void> {
    const request = { kind: 'loop', step } as const;
    const answer = await this.supervision.ask(request);
    const what = `${describeStep(step)} would be sent a third time to a screen that has not changed`;
    if (!answer) throw new Failure('script', 'looping', `The step ${what}, so it was not.`, 'Find another way.');
    this.loops.reset();
    if (answer.kind !== 'approve') throw this.supervision.refusal(request, answer, `going on after the step ${what}`);
  }
}
