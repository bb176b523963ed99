import type { CheckResult, Subtask } from '../../../src-shared/plan';
import { count } from '../../../src-shared/wording/en';
import { shorten } from '../../screen/control';
import type { Model } from '../../ports/model';
import { isScripted, lacks, type RunContext } from '../context';
import { GiveUp } from '../interruptions';
import { describeResult } from '../ledger/wording';
import type { TriggerOf } from '../machine';
import { endRound } from '../../routines/rounds';
import { haltOnDoubt } from '../../routines/verdict';
import { judge } from '../../planner/verifier';
import { failAttempt } from './attempts';
import { checked } from './subtask-check';

export async function verifyState(context: RunContext, model: Model | undefined): Promise<TriggerOf<'Verify'>> {
  await context.supervision.safePoint();
  const subtask = context.tasks.current;
  const { checksFirst } = context.situation;
  context.situation.checksFirst = false;
  if (subtask && checksFirst) return verifyInterrupted(context, subtask);
  if (subtask) return verifySubtask(context, isScripted(context) ? undefined : model, subtask);
  if (context.replay) return endRound(context, context.replay);
  return model ? verifyInstruction(context, model) : concludeScript(context);
}

/** The subtask in which a resumed run had ended. It was not tried to its end, so a check that fails costs no attempt. */
async function verifyInterrupted(context: RunContext, subtask: Subtask): Promise<TriggerOf<'Verify'>> {
  const { tasks, situation, emit, witness } = context;
  const result = await checked(context, subtask);
  await witness.check(subtask.id, result, false);
  situation.news.push(`The check of subtask ${subtask.id} ${shorten(describeResult(result), 2000)}`);
  // A loop's check may hold long before its last item.
  const isLoop = tasks.progressOf(subtask.id).journal.items.length > 0;
  if (result.status !== 'passed' || result.alreadyHeld || isLoop) return 'more-to-plan';
  emit({ type: 'verified', subtaskId: subtask.id, result });
  tasks.finishCurrent(result);
  situation.halfRun = situation.failure = undefined;
  situation.news.push(`So nothing is left of subtask ${subtask.id}.`);
  return tasks.current ? 'more-to-plan' : 'more-to-verify';
}

async function verifySubtask(
  context: RunContext,
  model: Model | undefined,
  subtask: Subtask,
): Promise<TriggerOf<'Verify'>> {
  const { tasks, situation, emit, gate, replay, witness } = context;
  const own = await checked(context, subtask);
  const isLast = tasks.all.at(-1)?.id === subtask.id;
  await witness.check(subtask.id, own, isLast);
  let result = own;
  const endsRepair = replay?.endsRepair(context, subtask) === true;
  let hasNewCheck = false;
  if (endsRepair && model) ({ result, hasNewCheck } = await repairJudged(context, model, subtask, result));
  if (replay && !model) haltOnDoubt(context, replay, subtask, result);
  // What the last subtask leaves open, the judgement of the whole settles without a call of its own.
  const leavesItOpen = !replay && (situation.heldFinished || isLast);
  if (result.status === 'unknown' && model && !leavesItOpen) {
    result = await confirmed(context, (await judge(context, model, subtask.doneWhen)).result, subtask.id);
  }
  if (result !== own) {
    await witness.check(subtask.id, result, true);
    // A routine keeps them, so that its check passes on these very texts without a model.
    if (own.wholeTexts) result = { ...result, wholeTexts: own.wholeTexts };
  }
  situation.news.push(
    `The check of subtask ${subtask.id} ${shorten(describeResult(result), result.status === 'passed' ? 200 : 2000)}`,
  );
  if (result.status === 'failed') {
    failAttempt(context, subtask, result, situation.heldFinished ? undefined : situation.attemptScreen);
    situation.failure = result;
    situation.heldFinished = false;
    return 'attempt-failed';
  }
  if (model || subtask.check !== undefined) emit({ type: 'verified', subtaskId: subtask.id, result });
  gate.loops.reset();
  if (endsRepair) await replay.finishRepair(context, hasNewCheck ? subtask : undefined);
  tasks.finishCurrent(result);
  replay?.moveOn(context);
  const next = tasks.current;
  if (!next || situation.heldFinished) return 'more-to-verify';
  return tasks.isReady(next) ? 'next-code-ready' : 'more-to-plan';
}

/** A repair stands by the routine's own check, or else by the verifier's word on the subtask's goal. */
async function repairJudged(
  context: RunContext,
  model: Model,
  subtask: Subtask,
  result: CheckResult,
): Promise<{ result: CheckResult; hasNewCheck: boolean }> {
  const { replay } = context;
  const goal = replay?.goalInRepair;
  if (goal === undefined || result.status === 'failed' || (await replay?.ownCheckHolds(context, subtask, result)))
    return { result, hasNewCheck: false };
  return {
    result: await confirmed(context, (await judge(context, model, goal)).result, subtask.id),
    hasNewCheck: !(result.status === 'passed' && replay?.pieceOf(subtask, 'check')),
  };
}

/** What no model could tell goes to the user. Without their word the run ends, unverified. */
async function confirmed(
  { supervision, emit }: RunContext,
  result: CheckResult,
  subtaskId?: number,
  answer?: string,
): Promise<CheckResult> {
  if (result.status !== 'unknown') return result;
  const said = await supervision.ask({ kind: 'confirm', result });
  if (said?.kind === 'approve')
    return { ...result, status: 'passed', observed: 'It was confirmed to be done.', method: 'user' };
  if (said?.kind === 'decline' && said.message !== undefined)
    return { ...result, status: 'failed', observed: `The user says: ${said.message}`, method: 'user' };
  emit({ type: 'verified', subtaskId, result });
  throw new GiveUp('unverified', [answer, `It could not be verified: ${result.observed}`].filter(Boolean).join('\n\n'));
}

async function verifyInstruction(context: RunContext, model: Model): Promise<TriggerOf<'Verify'>> {
  const { tasks, situation, history, emit, maxAttempts } = context;
  const { result: judged, answer, done = [], notDone = [], isFinal } = await judge(context, model);
  const result = await confirmed(context, judged, undefined, answer);
  emit({ type: 'verified', result });
  if (result.status === 'passed') {
    situation.success = { outcome: 'verified', summary: answer ?? result.observed };
    return 'verified';
  }
  history.ledger.add({
    kind: 'rejection',
    result,
    subtaskIds: tasks.all.map(({ id }) => id),
    // The person's word is against all of it.
    done: result === judged ? done : [],
    notDone: result === judged && notDone.length > 0 ? notDone : isFinal || done.length > 0 ? [result.observed] : [],
  });
  // Whoever resumes a run that was partly done wants the rest tried again.
  if (isFinal && !situation.isJustResumed) throw new GiveUp('partly-done', answer ?? result.observed);
  situation.isJustResumed = false;
  if (++situation.repairs >= maxAttempts)
    throw new GiveUp(
      'attempts-spent',
      `The instruction was not fulfilled after ${count(situation.repairs, 'attempt')}. ${result.observed}`,
    );
  const repair = tasks.append({
    goal: `Repair: ${wholeWords(context.sight.redactor.text(result.observed), 200)}`,
    doneWhen: 'The whole instruction is fulfilled.',
  });
  history.noteFailure({ subtaskId: repair.id, goal: 'The whole instruction', code: '', result });
  situation.news.push(
    `The verifier found the instruction not fulfilled: ${result.observed}`,
    `Subtask ${repair.id} was added for the repair.${lacks(context, 'patches') ? '' : ' Patch it.'}`,
  );
  situation.failure = result;
  situation.heldFinished = false;
  return 'needs-repair';
}

/** Cuts a long text between words, in any script. */
function wholeWords(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const word = new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text).containing(limit);
  return word?.index ? `${text.slice(0, word.index).trimEnd()}…` : shorten(text, limit);
}

/** A script without a model stands or falls by its done-when, if it has one. */
function concludeScript({ tasks, situation, order }: RunContext): TriggerOf<'Verify'> {
  const result = tasks.progressOf(tasks.all[0]?.id ?? 0).result;
  if (order.script?.check === undefined) situation.success = { outcome: 'ran', summary: 'The script ran to its end.' };
  else if (result?.status === 'passed') situation.success = { outcome: 'verified', summary: result.expected };
  else throw new GiveUp('unverified', `It could not be verified: ${result?.observed}`);
  return 'verified';
}
