import type { CheckResult, Subtask } from '../../../src-shared/plan';
import type { ScriptResult } from '../../script';
import { isDone } from '../../script/items/journal';
import { Trace } from '../../script/trace';
import { shorten } from '../../screen/control';
import { fingerprint } from '../../screen/fingerprint';
import { isScripted, observe, runnable, type RunContext } from '../context';
import { abridged, describeStep } from '../history';
import { GiveUp } from '../interruptions';
import type { TriggerOf } from '../machine';
import { countBadReply, failAttempt } from './attempts';
import { takeBaseline } from './subtask-check';

/** Faults of the reply itself. Mending one is no new attempt at the subtask. */
const SLIPS = new Set(['unknown-mark', 'off-screen', 'bad-arguments', 'unknown-key', 'preflight']);
const MAX_WHOLE_TEXTS = 8;
const MAX_LOG = 12_000;

export async function executeState(context: RunContext): Promise<TriggerOf<'Execute'>> {
  const { tasks, scripts, frames, supervision, situation, history, gate, emit, sight, replay } = context;
  const { signal } = supervision;
  const subtask = tasks.current;
  if (subtask?.code === undefined) throw new Error('Execute was entered without code.');
  const { code } = subtask;
  const isOwn = isScripted(context);
  await supervision.safePoint();
  tasks.spend(subtask);
  const watched = await takeBaseline(context, subtask);
  situation.attemptScreen = isOwn ? undefined : fingerprint((await sight.scan({ pixels: 'last' }, signal)).views);

  const progress = tasks.progressOf(subtask.id);
  const { journal } = progress;
  const passed = (): number => journal.items.filter(isDone).length;
  const passedBefore = passed();
  const inputsBefore = history.inputCount;
  gate.loops.newScript();
  emit({ type: 'script.started', subtaskId: subtask.id, code });
  const trace = new Trace();
  const finish = (brokeAt: number | undefined): void => {
    // A lone script can become no routine.
    if (!isOwn || replay) emit({ type: 'script.finished', effects: trace.effects, brokeAt });
  };
  const { id: subtaskId, accepts } = subtask;
  const order = { code: runnable(context, subtask, 'code'), subtaskId, journal, trace, accepts, watched };
  const result = await frames
    .during(() => scripts.work(order, signal))
    .catch((error: unknown) => {
      finish(trace.statement);
      const sent = history.inputCount - inputsBefore;
      situation.news.push(
        `The code of subtask ${subtask.id} was interrupted after ${sent} input(s).`,
        ...(sent > 0 ? history.inputs.slice(-Math.min(sent, 10)) : []),
      );
      throw error;
    });
  finish(result.error && (result.error.statement ?? trace.statement));
  situation.news.push(...report(subtask, result));
  await frames.takeIfChanged(signal);
  const { error, steps, doubts, wholeTexts } = result;
  if (progress.watch?.hasStopped) progress.heldBefore = undefined;
  if (wholeTexts.length > 0) progress.wholeTexts = wholeTexts.slice(0, MAX_WHOLE_TEXTS);
  // Without a model, nobody is left to judge an item whose check could not tell.
  const doubt = error ? (error.code === 'unknown-item' ? error.message : undefined) : doubts[0];
  if (isOwn && doubt !== undefined) throw new GiveUp('unverified', `${doubt}\n${journal.summary()}`);
  if (!error && subtask.lookAgain) journal.settle();
  // The user's pause is no fault of the code.
  if (error?.code === 'interrupted' && !isOwn) return 'goes-on';
  const isSlip = error !== undefined && steps.length === 0 && SLIPS.has(error.code ?? '') && !isOwn;
  if (!isSlip) situation.badReplies = 0;
  if (!error) return subtask.lookAgain ? 'goes-on' : 'subtask-ended';
  if (isSlip) {
    countBadReply(context, error.message);
    return 'broke-before-input';
  }

  const failure: CheckResult = {
    status: 'failed',
    expected: subtask.doneWhen,
    observed: error.message,
    method: 'script',
  };
  history.noteTrouble(error.code ? error.message : 'The script broke.');
  const madeProgress = passed() > passedBefore;
  // What did not come in time may yet come, and waiting for it had no effect.
  const mayRepeat = madeProgress || (steps.length === 0 && ['not-found', 'stale'].includes(error.code ?? ''));
  if (madeProgress) tasks.setAttempts(0);
  failAttempt(context, subtask, failure, mayRepeat ? undefined : situation.attemptScreen, {
    code: error.code,
    missedInput: trace.missedInput,
  });
  // Whatever the planner does about a routine is a change to it, and it has yet to see the screen.
  if (isOwn) {
    situation.failure = failure;
    if (steps.length > 0) return 'broke-after-input';
    await observe(context);
    return 'broke-before-input';
  }
  if (steps.length > 0) {
    situation.failure = failure;
    return 'broke-after-input';
  }
  // The planner's last look may be several subtasks old.
  if (fingerprint((await sight.scan({ pixels: 'last' }, signal)).views) !== situation.latest?.fingerprint)
    await observe(context);
  return 'broke-before-input';
}

function report({ id }: Subtask, { error, steps, logs, skipped, doubts }: ScriptResult): string[] {
  const inputs = abridged(steps.map(describeStep), 12).map((line) => `  ${line}`);
  const log = logs.length > 0 ? ['It logged:', shorten(logs.join('\n'), MAX_LOG)] : [];
  if (doubts.length > 0) log.unshift(`The outcome of ${doubts.length} item(s) is unknown. ${doubts[0]}`);
  if (skipped > 0)
    log.unshift(`each() skipped ${skipped} item(s) that had been done before, taking this for the same work.`);
  if (!error) return [`The code of subtask ${id} ran to its end, with ${steps.length} input(s).`, ...log];
  return [
    `The code of subtask ${id} broke. ${error.message}`,
    steps.length > 0 ? 'These inputs were already sent:' : 'It had sent no input.',
    ...inputs,
    ...log,
  ];
}
