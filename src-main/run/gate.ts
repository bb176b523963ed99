import path from 'node:path';
import { type Action, isReading, mayLeaveChange, type Risk, type Step } from '../../src-shared/action';
import { literalPattern } from '../../src-shared/escaping';
import { scriptFailure } from '../../src-shared/failure';
import type { Gate, Proposal, Verdict } from '../script/gate';
import type { RunContext } from './context';
import { describeStep } from './history';
import { LoopWatch } from './loops';

/** Every input passes here at the moment it is made, whoever asked for it. */
export class RunGate implements Gate {
  readonly loops = new LoopWatch();
  private lastStepId = 0;
  private readonly grants = new Map<string, Action>();
  /** Subtasks whose ordinary steps the user has approved in one go, and those whose declared risk was accepted. */
  private readonly widened = new Set<number>();
  private readonly accepted = new Set<number>();
  private readonly allowedReadings = new Set<string>();

  constructor(private readonly run: RunContext) {}

  get holds(): number {
    return this.run.supervision.holds;
  }

  safePoint(): Promise<void> {
    return this.run.supervision.safePoint();
  }

  admit(proposal: Proposal): Promise<Verdict> {
    return this.run.reporter.proposed(proposal, () =>
      this.decide({ ...proposal, line: this.shownLine(proposal.line) }),
    );
  }

  /** Redaction knows a secret only as it is written, and a script that holds one can write it otherwise. */
  async admitReading(on: 'file' | 'secret', name: string): Promise<void> {
    const isFile = on === 'file';
    const key = `${on} ${name}`;
    if (this.allowedReadings.has(key) || (isFile ? this.wasNamed(name) : this.run.program.isUsersCode)) return;
    const { kind } = await this.decide({
      action: { verb: isFile ? 'readFile' : 'readSecret', text: name },
      risk: { kind: on, because: name },
      grantKey: `${on} ${isFile ? path.dirname(name) : name}`,
    });
    if (kind === 'go') return void this.allowedReadings.add(key);
    const message = `The user did not allow reading ${isFile ? '' : 'a text that holds the secret '}${JSON.stringify(name)}.`;
    throw scriptFailure('not-allowed', message, isFile ? '' : 'Read only the part that is needed.');
  }

  private async decide(proposal: Proposal): Promise<Verdict> {
    const { supervision, limits, frames, emit } = this.run;
    const subtask = this.run.tasks.current;
    const { action, line, grantKey, edited } = proposal;
    const step: Step = { id: ++this.lastStepId, subtaskId: subtask?.id ?? 0, action, line };
    const isInput = !isReading(action);
    if (isInput) await limits.beforeStep();
    // A script that the user wrote may repeat itself as it likes.
    if (isInput && supervision.hasPlanner && this.loops.wouldLoop(proposal)) await this.askAboutLoop(step);
    // The mode and the grants may change during a pause, so they are read after it.
    await supervision.safePoint();

    // A subtask's declared risk waits for its first input that may leave a change.
    const isFlagged = subtask?.risk !== undefined && !this.accepted.has(subtask.id) && mayLeaveChange(action);
    const risk: Risk | undefined =
      proposal.risk ?? (isFlagged ? { kind: 'flagged', because: subtask.risk ?? '' } : undefined);
    const isSupervised = supervision.mode === 'supervised' && !edited && !this.widened.has(step.subtaskId);
    const isGranted = this.grants.has(grantKey) && risk?.kind !== 'flagged';
    if (!(risk || isSupervised) || isGranted) return { kind: 'go', step };

    if (supervision.approver === 'person') await frames.takeIfChanged(supervision.signal);
    const request = { kind: 'step', step, risk } as const;
    const answer = await supervision.ask(request);
    if (answer?.kind === 'edit-step' && isInput) return { kind: 'edit', text: answer.text, target: answer.target };
    if (answer?.kind === 'skip' || answer?.kind === 'edit-step') {
      emit({ type: 'step.finished', step, status: 'skipped' });
      return { kind: 'skip' };
    }
    if (answer?.kind !== 'approve')
      throw supervision.refusal(
        request,
        answer,
        `the step ${describeStep(step)}${risk ? `, which is risky (${risk.kind})` : ''}`,
      );
    if (risk?.kind === 'flagged') this.accepted.add(step.subtaskId);
    if (answer.scope === 'subtask') this.widened.add(step.subtaskId);
    if (answer.scope === 'run') {
      this.grants.set(grantKey, action);
      emit({ type: 'grants', grants: [...this.grants.values()] });
    }
    return { kind: 'go', step };
  }

  revoke(): void {
    this.grants.clear();
    this.forgetSubtasks();
    this.run.emit({ type: 'grants', grants: [] });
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
    const { supervision } = this.run;
    const request = { kind: 'loop', step } as const;
    const answer = await supervision.ask(request);
    const what = `${describeStep(step)} would be sent a third time to a screen that has not changed`;
    if (!answer) throw scriptFailure('looping', `The step ${what}, so it was not.`, 'Find another way.');
    this.loops.reset();
    if (answer.kind !== 'approve') throw supervision.refusal(request, answer, `going on after the step ${what}`);
  }

  /** A routine counts lines in its file, and a step in the code of its subtask. */
  private shownLine(line: number | undefined): number | undefined {
    const { program, tasks } = this.run;
    const piece = tasks.current && program.pieceOf?.(tasks.current, 'code');
    if (!piece || line === undefined) return line;
    const within = line - piece.firstLine + 1;
    return within >= 1 && within <= piece.shown.split('\n').length ? within : undefined;
  }

  private wasNamed(file: string): boolean {
    const { order, history, parts, program } = this.run;
    if (order.attachments?.includes(file)) return true;
    const said = [...program.userWords, ...history.ownWords, ...parts.earlier.map(({ instruction }) => instruction)];
    const name = literalPattern(path.basename(file));
    // A file without an extension may be called like any common word, so it counts only as part of a path.
    const start = path.extname(file) === '' ? '[/\\\\]' : '(?<![\\w.-])';
    return new RegExp(`${start}${name}(?![\\w-]|\\.\\w)`, 'i').test(said.join('\n'));
  }
}
