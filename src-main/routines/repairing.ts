import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { RunContext } from '../run/context';
import type { Program } from '../run/program';
import type { Intervention } from '../run/supervision';
import { quote } from '../screen/control';
import { truly } from '../screen/places';
import type { ParsedRoutine, Part } from './format';

/** A subtask that has failed. `untouchable` are the ids of the routine's subtasks after it. */
export interface RepairOrder {
  routine: ParsedRoutine;
  part: Part;
  subtask: Subtask;
  params: Record<string, string>;
  result: CheckResult;
  untouchable: readonly number[];
}

/** Whoever stands in for the routine between `takeOver` and `handBack`. */
export interface Repairer extends Required<
  Pick<Program, 'redirected' | 'next' | 'beforeScript' | 'afterScript' | 'failed'>
> {
  takeOver(order: RepairOrder): void;
  handBack(): void;
  /** Passed or failed. If nobody can tell, it ends the run. */
  judge(goal: string, subtaskId: number): Promise<CheckResult>;
}

/** One repair, while it is going on: when it is over, and whether it stands. */
export class Repairing {
  risk?: string;
  /** The subtask whose check the routine is to keep, if that is a new one. */
  checkedBy?: Subtask;
  /** The user changed the plan, so what follows is no repair of this subtask. */
  private isOverruled = false;
  /** The user did a part by hand, which no code would repeat. */
  private wasHelped = false;
  private readonly baseline: unknown;
  /** Its own check held before the work, so its holding now says nothing. */
  private readonly heldBefore: boolean;

  constructor(
    private readonly run: RunContext,
    readonly order: RepairOrder,
    readonly by: Repairer,
  ) {
    const { baseline, heldBefore } = run.tasks.unitOf(order.subtask.id);
    this.baseline = baseline?.value;
    this.heldBefore = heldBefore !== undefined;
    by.takeOver(order);
  }

  /** Its code can go into the routine. */
  get isReusable(): boolean {
    return !this.isOverruled && !this.wasHelped;
  }

  async next(): ReturnType<Repairer['next']> {
    if (!this.run.permit.live) await this.confine();
    return this.by.next();
  }

  redirected({ kind }: Intervention): void {
    this.isOverruled ||= kind === 'edit';
    this.wasHelped ||= kind === 'handed-back';
  }

  /** Whether this subtask is the last of those that stand in for the one in repair. */
  endsWith(subtask: Subtask): boolean {
    const { tasks, program } = this.run;
    const later = tasks.all.slice(tasks.all.findIndex(({ id }) => id === subtask.id) + 1);
    return later.every((one) => this.order.untouchable.includes(one.id) && program.pieceOf?.(one, 'code'));
  }

  /** A repair stands by the routine's own check, or else by the verifier's word on the subtask's goal. */
  async judge(subtask: Subtask, own: CheckResult): Promise<CheckResult> {
    this.risk ??= subtask.risk;
    this.checkedBy = undefined;
    if (own.status === 'failed') return own;
    if (this.endsWith(subtask) && !this.isOverruled && !(await this.ownCheckHolds(subtask, own))) {
      if (!(own.status === 'passed' && this.run.program.pieceOf?.(subtask, 'check'))) this.checkedBy = subtask;
      return this.by.judge(this.order.subtask.goal, subtask.id);
    }
    return own.status === 'unknown' ? this.by.judge(subtask.doneWhen, subtask.id) : own;
  }

  /** A routine without places has no permit, but a model that repairs it gets one: the windows that the work is in. */
  private async confine(): Promise<void> {
    const { permit, scripts, sight, observations, history } = this.run;
    const own = await scripts.windowsOfWork();
    await permit.open();
    await permit.addWindows(own, 'change', 'routine');
    // What was seen until now was seen without it, and an error may have listed the open windows.
    observations.first = observations.subject = undefined;
    sight.announcements.take();
    const outside = (await sight.stack()).filter((window) => window.outside);
    history.reword((text) =>
      outside.reduce((rest, one) => rest.replaceAll(quote(truly(one).title), () => quote(one.app)), text),
    );
    await observations.take();
  }

  /** A check of the planner's is only its own claim. */
  private async ownCheckHolds(subtask: Subtask, result: CheckResult): Promise<boolean> {
    const { scripts, supervision } = this.run;
    const { check } = this.order.part;
    const failed = this.order.subtask;
    if (!check) return false;
    if (subtask.check === failed.check && subtask.before === failed.before) return result.status === 'passed';
    if (this.heldBefore) return false;
    const order = { code: check.placed, before: this.baseline, accepts: failed.accepts };
    return (await scripts.check(order, false, supervision.signal)).status === 'passed';
  }
}
