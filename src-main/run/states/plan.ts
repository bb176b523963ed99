import { Failure } from '../../../src-shared/failure';
import type { Subtask } from '../../../src-shared/plan';
import type { Refusable } from '../../../src-shared/wording/endings';
import { AFTER_REFUSAL, describeModelRefusal } from '../../../src-shared/wording/model-refusal';
import { prepare } from '../../script/sandbox/preflight';
import { lacks, type RunContext } from '../context';
import { GiveUp } from '../interruptions';
import type { TriggerOf } from '../machine';
import type { Planner } from '../../planner/planner';
import { refuseBlindRerun } from '../resumption';
import { beginRound } from '../../routines/rounds';
import { shownTo } from '../../planner/shown';
import type { Draft, Revision } from '../task-list';
import type { PlannerCall } from '../../planner/tools';
import { countBadReply, failAttempt } from './attempts';

type Change = Extract<PlannerCall, { name: 'plan' | 'act' | 'patch' }>;
type Written = Partial<Extract<PlannerCall, { name: 'plan' }>['input']['subtasks'][number]>;

export async function planState(context: RunContext, planner: Planner | undefined): Promise<TriggerOf<'Plan'>> {
  const { order, tasks, situation, replay } = context;
  if (replay && !replay.isRepairing) {
    if (!tasks.current) return tasks.all.length === 0 && beginRound(context, replay) ? 'code-ready' : 'held-finished';
    // What the user said during a repair has put the later subtasks' code in doubt, but it is their own.
    tasks.apply(tasks.coding([{ id: tasks.current.id }]));
    return 'code-ready';
  }
  if (!planner) {
    const { code = '', check, doneWhen = 'The script runs to its end.' } = order.script ?? {};
    tasks.apply(tasks.replacing([{ goal: order.instruction, doneWhen, code, check }]));
    return 'code-ready';
  }
  if (situation.checksFirst) return 'held-finished';
  context.emit({ type: 'shown', shown: shownTo(context) });
  planner.brief();
  for (;;) {
    const heard = await planner.hear();
    if ('refusal' in heard)
      throw new GiveUp('bad-model-output', `${describeModelRefusal('go on', heard.refusal)} ${AFTER_REFUSAL}`);
    if ('fault' in heard) {
      countBadReply(context, heard.fault);
      continue;
    }
    // Words alone may be an answer, or a claim to have done something. Only the verifier can tell.
    const call: PlannerCall = 'words' in heard ? { name: 'finish', input: { found: heard.words } } : heard.call;
    if (call.name === 'infeasible') {
      situation.onlyPrepared = call.input.only_prepared;
      throw new GiveUp('infeasible', call.input.reason);
    }
    if (call.name === 'answer' && tasks.all.length === 0) {
      situation.success = { outcome: 'answered', summary: call.input.text };
      return 'answered';
    }
    const found = call.name === 'answer' ? call.input.text : 'found' in call.input && call.input.found;
    if (found) context.witness.found(found);
    if (call.name === 'finish' || call.name === 'answer') {
      situation.heldFinished = true;
      situation.badReplies = 0;
      return 'held-finished';
    }
    const trigger =
      call.name === 'ask_user' ? await askUser(context, planner, call.input) : await change(context, planner, call);
    if (trigger) return trigger;
  }
}

async function askUser(
  { supervision, history, situation }: RunContext,
  planner: Planner,
  { question, options = [] }: { question: string; options?: string[] },
): Promise<TriggerOf<'Plan'> | undefined> {
  const request = { kind: 'question', text: question, options } as const;
  const answer = await supervision.ask(request);
  if (!answer) {
    if (situation.askedInVain) throw new GiveUp('infeasible', `There was nobody to answer this: ${question}`);
    situation.askedInVain = true;
    planner.reject(
      'Nobody is there to answer. Go on if one reading is plainly meant and safe; otherwise call infeasible and say what you need to know.',
    );
    return undefined;
  }
  if (answer.kind !== 'reply') throw supervision.refusal(request, answer, 'to answer the question');
  history.noteWords(answer.text, `(Asked ${JSON.stringify(question)}) ${answer.text}`);
  situation.mayPlanAnew = true;
  situation.news.push('The user has answered.');
  // They may have done something on the screen as well, such as logging in.
  return 'redirected';
}

async function change(context: RunContext, planner: Planner, call: Change): Promise<TriggerOf<'Plan'> | undefined> {
  const { tasks, situation, history, gate } = context;
  let revision: Revision;
  try {
    revision = revisionOf(context, call);
    refuseBlindRerun(context, revision);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    planner.reject(`${error.message} Nothing was run.`);
    countBadReply(context, error.message);
    return undefined;
  }
  const [next] = revision.unfinished;
  // Empty code only tries a check, which may be a better one.
  const toRun = next && revision.ready.includes(next.id) ? next.code?.trim() : undefined;
  const isFutile = history.failures.some(
    ({ code, futileOn }) => toRun && code.trim() === toRun && futileOn === situation.latest?.fingerprint,
  );
  if (next && tasks.current && isFutile) {
    const observed = 'This very code has already failed on this very screen, so it was not run again.';
    planner.reject(`${observed} Find another way.`);
    failAttempt(context, tasks.current, { status: 'failed', expected: next.doneWhen, observed, method: 'script' });
    return undefined;
  }

  const isReplan = await approve(context, revision, call);
  if (isReplan) gate.forgetSubtasks();
  tasks.apply(revision);
  situation.failure = undefined;
  situation.mayPlanAnew = false;
  if (next && tasks.isReady(next)) situation.halfRun = undefined;
  if (!next) return 'held-finished';
  if (tasks.isReady(next)) return 'code-ready';
  situation.news.push('The plan is in force, but its current subtask has no code yet.');
  countBadReply(context, 'The current subtask has no code.');
  planner.brief();
  return undefined;
}

function revisionOf(context: RunContext, call: Change): Revision {
  const { tasks, situation } = context;
  const startsOver = lacks(context, 'patches') && tasks.current !== undefined;
  if (startsOver && call.name === 'act' && situation.failure)
    throw new Failure('script', 'bad-plan', 'The plan has failed.', 'Plan the whole task again with plan.');
  for (const [index, written] of call.input.subtasks.entries()) preflight(written, index, context.scripts.scope?.known);
  if (context.replay)
    refuseBeyondRepair(
      call,
      context.replay.untouchable.filter(
        (id) => id !== tasks.current?.id && tasks.all.some((one) => one.id === id && one.code !== undefined),
      ),
    );
  if (call.name === 'act') {
    const revision = tasks.coding(call.input.subtasks.map((written) => ({ ...fieldsOf(written), id: written.id })));
    const lacking = revision.unfinished.find(({ id, doneWhen }) => doneWhen === '' && revision.ready.includes(id));
    if (lacking)
      throw new Failure('script', 'bad-plan', `Subtask ${lacking.id} has no done_when.`, 'Give it one, and a check.');
    return revision;
  }
  const drafts = call.input.subtasks.map((written): Draft => ({
    ...fieldsOf(written),
    goal: written.goal,
    doneWhen: written.done_when,
  }));
  if (call.name === 'patch') return tasks.patching(drafts, call.input.drop ?? []);
  if (startsOver) return tasks.startingOver(drafts);
  if (tasks.current && !situation.mayPlanAnew)
    throw new Failure('script', 'bad-plan', 'There is a plan already.', 'Change its current subtask with patch.');
  return tasks.replacing(drafts);
}

/** The planner is there for one subtask of a routine, and cannot do without that one either. */
function refuseBeyondRepair(call: Change, others: readonly number[]): void {
  const named =
    call.name === 'act'
      ? call.input.subtasks.map(({ id }) => id)
      : call.name === 'patch'
        ? (call.input.drop ?? [])
        : [];
  if (call.name !== 'plan' && call.input.subtasks.length > 0 && !named.some((id) => others.includes(id))) return;
  throw new Failure(
    'script',
    'bad-plan',
    'Only the current subtask of a routine can be changed, and it cannot be dropped.',
    'Use act or patch on it alone.',
  );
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
        throw new Failure('script', 'preflight', `In subtasks[${index}].${field}: ${error.message}`, '');
      throw error;
    }
  }
}

/** Puts the revision to the user where the mode says so, and throws unless it stands. Returns whether it is a re-plan. */
async function approve(
  { tasks, supervision, situation, maxAttempts, emit }: RunContext,
  revision: Revision,
  call: Change,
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
  const isReplan = tasks.all.length > 0 && (call.name !== 'act' || situation.failure !== undefined || changesCheck);
  const isAsked = isReplan ? supervision.mode !== 'auto' : call.name === 'plan' && supervision.mode === 'supervised';
  const reason =
    call.name === 'patch' ? call.input.reason : (situation.failure?.observed ?? 'The planner has revised the plan.');
  if (isReplan && (!isAsked || supervision.approver === 'yes')) emit({ type: 'notice', text: `Re-planned: ${reason}` });
  if (!isAsked) return isReplan;

  const request: Refusable = isReplan
    ? {
        kind: 'replan',
        reason,
        evidence: situation.failure,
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
