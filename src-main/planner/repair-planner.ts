import type { CheckResult } from '../../src-shared/plan';
import type { RepairOrder, Repairer } from '../routines/repairing';
import { badPlan, type Revision } from '../run/task-list';
import { quote } from '../screen/control';
import { fenced } from './briefing';
import { Planner } from './planner';
import type { Change } from './revision';
import { judgePart } from './verifier';

/** The planner, for the one subtask of a routine that has failed. */
export class RepairPlanner extends Planner implements Repairer {
  private untouchable: readonly number[] = [];

  takeOver({ routine, part, subtask, params, result, untouchable }: RepairOrder): void {
    const { supervision, history } = this.run;
    const declarations = routine.declarations.trim();
    supervision.hasPlanner = true;
    this.untouchable = untouchable;
    this.futile = [];
    // Whatever it does about a routine is a change to it.
    this.failure = result;
    history.news.push(
      `This run replays the user's routine ${quote(routine.name)}. Its subtask ${subtask.id} used to work, so the application has probably changed. Repair only that one, with act if you can; the others run as they are.`,
      `Every script has params = ${JSON.stringify(params)}. Write params.key and never its value, as your code becomes part of the routine. Begin at the statement that broke, and copy those after it unchanged unless they cannot work. Keep the check unless it cannot hold any more.`,
      'If the cause is a value that the application does not accept, or if the work may already be stored, call infeasible: neither choose another value nor enter anything twice.',
      `Errors count lines in the routine's file, where this code begins on line ${part.code.firstLine}.`,
      ...(declarations ? [`Every script also has:\n${fenced(declarations)}`] : []),
    );
  }

  handBack(): void {
    this.run.supervision.hasPlanner = this.run.tasks.isHeldFinished = false;
    this.failure = undefined;
  }

  judge(goal: string, subtaskId: number): Promise<CheckResult> {
    return judgePart(this.run, this.model, goal, subtaskId);
  }

  /** It is there for one subtask, and cannot do without that one either. */
  protected vet(call: Change, revise: () => Revision): Revision {
    const { all, current } = this.run.tasks;
    const isOther = (id: number): boolean =>
      this.untouchable.includes(id) && id !== current?.id && all.some((one) => one.id === id && one.code !== undefined);
    const named =
      call.name === 'act' ? call.input.subtasks.map(({ id }) => id) : call.name === 'patch' && call.input.drop;
    if (call.name !== 'plan' && call.input.subtasks.length > 0 && !(named || []).some(isOther)) return revise();
    throw badPlan(
      'Only the current subtask of a routine can be changed, and it cannot be dropped.',
      'Use act or patch on it alone.',
    );
  }
}
