import type { CheckResult, Subtask } from '../../../src-shared/plan';
import type { ScriptResult } from '../../actions';
import { shorten } from '../../grounding/control';
import { fingerprint } from '../../grounding/fingerprint';
import { observe, type RunContext } from '../context';
import { abridged, describeStep } from '../history';
import type { TriggerOf } from '../machine';
import { countBadReply, failAttempt } from './attempts';

/** Faults of the reply itself. Mending one is no new attempt at the subtask. */
const SLIPS = new Set(['unknown-mark', 'off-screen', 'bad-arguments', 'unknown-key', 'preflight']);
const MAX_LOG = 12_000;

export async function executeState(context: RunContext): Promise<TriggerOf<'Execute'>> {
  const { tasks, scripts, frames, supervision, situation, history, gate, emit, order, sight } = context;
  const { signal } = supervision;
  const subtask = tasks.current;
  if (subtask?.code === undefined) throw new Error('Execute was entered without code.');
  const { code } = subtask;
  await supervision.checkpoint();
  tasks.spend(subtask);
  await takeBaseline(context, subtask);
  situation.attemptScreen = order.script
    ? undefined
    : fingerprint((await sight.scan({ pixels: 'last' }, signal)).views);

  const { journal } = tasks.progressOf(subtask.id);
  const passed = (): number => journal.items.filter(({ status }) => status === 'passed').length;
  const passedBefore = passed();
  const inputsBefore = history.inputCount;
  gate.loops.newScript();
  emit({ type: 'script.started', subtaskId: subtask.id, code });
  const result = await frames
    .during(() => scripts.work(code, subtask.id, journal, signal))
    .catch((error: unknown) => {
      const sent = history.inputCount - inputsBefore;
      situation.news.push(
        `The code of subtask ${subtask.id} was interrupted after ${sent} input(s).`,
        ...(sent > 0 ? history.inputs.slice(-Math.min(sent, 10)) : []),
      );
      throw error;
    });
  situation.news.push(...report(subtask, result));
  await frames.takeIfChanged(signal);
  const { error, steps } = result;
  // The user's pause is no fault of the code.
  if (error?.code === 'interrupted' && !order.script) return 'goes-on';
  const isSlip = error !== undefined && steps.length === 0 && SLIPS.has(error.code ?? '') && !order.script;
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
  failAttempt(context, subtask, failure, mayRepeat ? undefined : situation.attemptScreen);
  if (steps.length > 0) {
    situation.failure = failure;
    return 'broke-after-input';
  }
  // The planner's last look may be several subtasks old.
  if (fingerprint((await sight.scan({ pixels: 'last' }, signal)).views) !== situation.latest?.fingerprint)
    await observe(context);
  return 'broke-before-input';
}

/** Notes what the check will compare with, and whether it holds even now. */
async function takeBaseline(
  { tasks, scripts, history, supervision: { signal } }: RunContext,
  { id, before, check, doneWhen }: Subtask,
): Promise<void> {
  const progress = tasks.progressOf(id);
  if (!progress.baseline || progress.baseline.script !== before) {
    const taken = before === undefined ? undefined : await scripts.inspect(before, false, signal);
    progress.baseline = { script: before, value: taken?.value };
    for (const { text } of taken?.looks.slice(-2) ?? []) history.noteLook(text);
  }
  if (check === undefined || progress.inputs > 0) return;
  const { status } = await scripts.check(check, doneWhen, progress.baseline.value, false, signal);
  progress.heldBefore = status === 'passed' ? check : undefined;
}

function report({ id }: Subtask, { error, steps, logs, skipped }: ScriptResult): string[] {
  const inputs = abridged(steps.map(describeStep), 12).map((line) => `  ${line}`);
  const log = logs.length > 0 ? ['It logged:', shorten(logs.join('\n'), MAX_LOG)] : [];
  if (skipped > 0) log.unshift(`each() skipped ${skipped} item(s) that had passed before.`);
  if (!error) return [`The code of subtask ${id} ran to its end, with ${steps.length} input(s).`, ...log];
  return [
    `The code of subtask ${id} broke. ${error.message}`,
    steps.length > 0 ? 'These inputs were already sent:' : 'It had sent no input.',
    ...inputs,
    ...log,
  ];
}
