import type { CheckResult, Subtask } from '../../../src-shared/plan';
import { count } from '../../../src-shared/wording/en';
import { shorten } from '../../grounding/control';
import type { Model } from '../../ports/model';
import { describeResult } from '../briefing';
import { isScripted, lacks, type RunContext } from '../context';
import { GiveUp } from '../interruptions';
import type { TriggerOf } from '../machine';
import { endRound } from '../routines/rounds';
import { judge } from '../verifier';
import { failAttempt } from './attempts';
import { checked } from './subtask-check';

export async function verifyState(context: RunContext, model: Model | undefined): Promise<TriggerOf<'Verify'>> {
  await context.supervision.checkpoint();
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
  const { tasks, situation, emit } = context;
  const result = await checked(context, subtask);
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
  const { tasks, situation, emit, gate, replay } = context;
  let result = await checked(context, subtask);
  const endsRepair = replay?.endsRepair(context, subtask) === true;
  let hasNewCheck = false;
  if (endsRepair && model) ({ result, hasNewCheck } = await repairJudged(context, model, subtask, result));
  if (replay && !model && result.status === 'unknown' && subtask.check !== undefined) {
    emit({ type: 'verified', subtaskId: subtask.id, result });
    throw new GiveUp('unverified', `${replay.nameOf(subtask)} could not be verified. ${result.observed}`);
  }
  // What the last subtask leaves open, the judgement of the whole settles without a call of its own.
  const leavesItOpen = !replay && (situation.heldFinished || tasks.all.at(-1)?.id === subtask.id);
  if (result.status === 'unknown' && model && !leavesItOpen) {
    result = await confirmed(context, (await judge(context, model, subtask.doneWhen)).result, subtask.id);
  }
  situation.news.push(
    `The check of subtask ${subtask.id} ${shorten(describeResult(result), result.status === 'passed' ? 200 : 2000)}`,
  );
  if (result.status === 'failed') {
    if (result.method !== 'model') context.history.noteTrouble(result.observed);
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
  const { result: judged, answer } = await judge(context, model);
  const result = await confirmed(context, judged, undefined, answer);
  emit({ type: 'verified', result });
  if (result.status === 'passed') {
    situation.success = { outcome: 'verified', summary: answer ?? result.observed };
    return 'verified';
  }
  if (++situation.repairs >= maxAttempts)
    throw new GiveUp(
      'attempts-spent',
      `The instruction was not fulfilled after ${count(situation.repairs, 'attempt')}. ${result.observed}`,
    );
  const repair = tasks.append({
    goal: `Repair: ${shorten(result.observed, 200)}`,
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

/** A script without a model stands or falls by its done-when, if it has one. */
function concludeScript({ tasks, situation, order }: RunContext): TriggerOf<'Verify'> {
  const result = tasks.progressOf(tasks.all[0]?.id ?? 0).result;
  if (order.script?.check === undefined) situation.success = { outcome: 'ran', summary: 'The script ran to its end.' };
  else if (result?.status === 'passed') situation.success = { outcome: 'verified', summary: result.expected };
  else throw new GiveUp('unverified', `It could not be verified: ${result?.observed}`);
  return 'verified';
}
