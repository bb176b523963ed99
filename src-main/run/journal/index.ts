import { mayLeaveChange, type Step } from '../../../src-shared/action';
import type { CheckResult } from '../../../src-shared/plan';
import type { Status, Unit } from '../../ports/journal';

export interface Input extends Unit {
  readonly kind: 'input';
  subtaskId: number;
}

/** What has become of each row, subtask, item and input of a run. Checkpoints and a job's file are its stored forms. */
export class Journal {
  /** Those that are over, oldest first. `inputCount` also counts those that are no longer listed. */
  readonly inputs: Input[] = [];
  inputCount = 0;
  /** Stores what a crash during this step must not hide. If it rejects, the step is not sent. */
  writeAhead?: (step: Step) => Promise<void>;
  private readonly byStatus = new Map<string, Set<Unit>>();
  /** The inputs that have passed the gate and are not over, by their steps' ids. */
  private readonly underway = new Map<number, Input>();
  private marks = 0;

  /** The input that may or may not have arrived. */
  get sending(): Input | undefined {
    return [...this.underway.values()].at(-1);
  }

  having<U extends Unit>(kind: U['kind'], status: Status): ReadonlySet<U> {
    return this.setOf(kind, status) as Set<U>;
  }

  mark(unit: Unit, status: Status): void {
    const now = this.setOf(unit.kind, status);
    if (now.has(unit)) return;
    this.setOf(unit.kind, unit.status).delete(unit);
    now.add(Object.assign(unit, { status, at: ++this.marks }));
  }

  /** Once the step has passed the gate. */
  async beforeInput(step: Step, label: string): Promise<void> {
    this.underway.set(step.id, { kind: 'input', label, subtaskId: step.subtaskId, status: 'pending' });
    await this.writeAhead?.(step).catch((error: unknown) => {
      this.underway.delete(step.id);
      throw error;
    });
  }

  /** From here on, the work that the input is a part of can no longer be taken for not begun. */
  inputStarted({ id, action }: Step, subtask: Unit): void {
    const input = this.inputOf(id);
    this.mark(input, 'started');
    if (!mayLeaveChange(action)) return;
    for (const unit of [input, subtask, ...this.having('item', 'started'), ...this.having('row', 'started')])
      unit.hasChanged = true;
  }

  inputEnded({ id }: Step, label: string, isSent: boolean, result?: CheckResult): void {
    const input = Object.assign(this.inputOf(id), { label });
    this.underway.delete(id);
    this.mark(input, !isSent ? 'unknown' : result?.status === 'passed' ? 'passed' : 'entered');
    this.addInput(input);
  }

  /** An input that has not started by now never will. */
  scriptEnded(): void {
    this.underway.clear();
  }

  addInput(input: Input): void {
    this.mark(input, input.status);
    this.inputs.push(input);
    this.inputCount++;
  }

  /** For the next row of a job, so that a long job takes no more memory than a short one. */
  keepOnlyRows(): void {
    this.inputs.length = 0;
    for (const key of this.byStatus.keys()) if (!key.startsWith('row ')) this.byStatus.delete(key);
  }

  private inputOf(stepId: number): Input {
    const input = this.underway.get(stepId);
    if (!input) throw new Error(`Step ${stepId} has not passed the gate.`);
    return input;
  }

  private setOf(kind: Unit['kind'], status: Status): Set<Unit> {
    const key = `${kind} ${status}`;
    const units = this.byStatus.get(key) ?? new Set();
    this.byStatus.set(key, units);
    return units;
  }
}
