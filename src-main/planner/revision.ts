import { Failure, scriptFailure } from '../../src-shared/failure';
import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { Refusable } from '../../src-shared/wording/endings';
import type { RunContext } from '../run/context';
import { badPlan, type Draft, type Revision } from '../run/task-list';
import { prepare } from '../script/sandbox/preflight';
import { lacks } from './briefing';
import type { PlannerCall, PlannerInput } from './tools';

export type Change = Extract<PlannerCall, { name: 'plan' | 'act' | 'patch' }>;
type Written = Partial<PlannerInput<'plan'>['subtasks'][number]>;

/** What the call would make of the plan. Throws a Failure for one that cannot be followed. */
export function revisionOf(
  context: RunContext,
  call: Change,
  { failure, mayPlanAnew }: { failure?: CheckResult; mayPlanAnew: boolean },
): Revision {
  const { tasks } = context;
  const startsOver = lacks(context, 'patches') && tasks.current !== undefined;
  if (startsOver && call.name === 'act' && failure)
    throw badPlan('The plan has failed.', 'Plan the whole task again with plan.');
  for (const [index, written] of call.input.subtasks.entries()) preflight(written, index, context.scripts.scope?.known);
  if (call.name === 'act') {
    const revision = tasks.coding(call.input.subtasks.map((written) => ({ ...fieldsOf(written), id: written.id })));
    const lacking = revision.unfinished.find(({ id, doneWhen }) => doneWhen === '' && revision.ready.includes(id));
    if (lacking) throw badPlan(`Subtask ${lacking.id} has no done_when.`, 'Give it one, and a check.');
    return revision;
  }
  const drafts = call.input.subtasks.map((written): Draft => ({
    ...fieldsOf(written),
    goal: written.goal,
    doneWhen: written.done_when,
  }));
  if (call.name === 'patch') return tasks.patching(drafts, call.input.drop ?? []);
  if (startsOver) return tasks.startingOver(drafts);
  if (tasks.current && !mayPlanAnew)
    throw badPlan('There is a plan already.', 'Change its current subtask with patch.');
  return tasks.replacing(drafts);
}

function fieldsOf({
  done_when: doneWhen,
  code,
  check,
  before,
  look_again: lookAgain,
  risky: risk,
}: Written): Partial<Draft> {
  return { doneWhen, code, check: check?.trim() || undefined, before: before?.trim() || undefined, lookAgain, risk };
}

/** A fault in any script of a reply is found before the first one runs. */
function preflight(written: Written, index: number, known?: readonly string[]): void {
  for (const field of ['code', 'check', 'before'] as const) {
    try {
      prepare(written[field] ?? '', { readOnly: field !== 'code', known });
    } catch (error) {
      if (error instanceof Failure)
        throw scriptFailure('preflight', `In subtasks[${index}].${field}: ${error.message}`);
      throw error;
    }
  }
}

/** Puts the revision to the user where the mode says so, and throws unless it stands. Returns whether it is a re-plan. */
export async function approve(
  { tasks, supervision, maxAttempts, emit }: RunContext,
  revision: Revision,
  call: Change,
  failure: CheckResult | undefined,
): Promise<boolean> {
  const old = tasks.all.filter(({ status }) => status !== 'done');
  const subtasks = tasks.preview(revision.unfinished);
  const proposed = subtasks.filter(({ status }) => status !== 'done');
  const differs = (subtask: Subtask, others: Subtask[]): boolean => {
    const other = others.find(({ id }) => id === subtask.id);
    return (
      !other ||
      (['goal', 'doneWhen', 'check', 'before', 'code'] as const).some((field) => other[field] !== subtask[field])
    );
  };
  const changesCheck = old.some(({ id, check, before, doneWhen }) => {
    const now = proposed.find((one) => one.id === id);
    if (check !== undefined) return now?.check !== check || now.before !== before;
    return doneWhen !== '' && now?.check === undefined && now?.doneWhen !== doneWhen;
  });
  const isReplan = tasks.all.length > 0 && (call.name !== 'act' || failure !== undefined || changesCheck);
  const isAsked = isReplan ? supervision.mode !== 'auto' : call.name === 'plan' && supervision.mode === 'supervised';
  const reason = call.name === 'patch' ? call.input.reason : (failure?.observed ?? 'The planner has revised the plan.');
  if (isReplan && (!isAsked || supervision.approver === 'yes')) emit({ type: 'notice', text: `Re-planned: ${reason}` });
  if (!isAsked) return isReplan;

  const request: Refusable = isReplan
    ? {
        kind: 'replan',
        reason,
        evidence: failure,
        removed: old.filter((subtask) => differs(subtask, proposed)),
        added: proposed.filter((subtask) => differs(subtask, old)),
        subtasks,
        attempt: (tasks.current?.attempts ?? 0) + 1,
        maxAttempts,
      }
    : { kind: 'plan', subtasks };
  const answer = await supervision.ask(request);
  if (answer?.kind === 'edit-plan') {
    const isSame =
      JSON.stringify(answer.subtasks.map(({ id, goal }) => [id, goal])) ===
      JSON.stringify(proposed.map(({ id, goal }) => [id, goal]));
    if (isSame) return isReplan;
    tasks.apply(revision);
    throw supervision.changeOfCourse({ kind: 'edit', subtasks: answer.subtasks });
  }
  if (answer?.kind !== 'approve')
    throw supervision.refusal(request, answer, isReplan ? 'the change to the plan' : 'the plan');
  return isReplan;
}
