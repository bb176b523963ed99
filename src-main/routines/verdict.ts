import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { RunContext } from '../run/context';
import { GiveUp } from '../run/interruptions';
import type { Replay } from './replay';
import { quoted } from './drafting/syntax';

/** What the checks of a routine that ran to its end come to. `isTrouble`: the screen may not be as the next row needs it. */
export type Verdict = { kind: 'checked' | 'unchecked' } | { kind: 'doubtful'; why: string; isTrouble: boolean };

function doubtOf(replay: Replay, subtask: Subtask, { observed, wholeTexts = [], alreadyHeld }: CheckResult): string {
  const advice = alreadyHeld
    ? ' Let its check look for something that this work alone brings about.'
    : wholeTexts.length > 0
      ? ` If that text means success, give the subtask the option accepts: [${wholeTexts.map(quoted).join(', ')}].`
      : '';
  return `${replay.nameOf(subtask)} could not be verified. ${observed.replace(/(?<![.!?])$/, '.')}${advice}`;
}

/** Later subtasks build on this one, so they run only if the screen is known to be as its check wants it. */
export function haltOnDoubt({ tasks, emit }: RunContext, replay: Replay, subtask: Subtask, result: CheckResult): void {
  if (result.status !== 'unknown' || subtask.check === undefined || result.alreadyHeld) return;
  if (tasks.all.at(-1)?.id === subtask.id) return;
  emit({ type: 'verified', subtaskId: subtask.id, result });
  throw new GiveUp('unverified', doubtOf(replay, subtask, result));
}

export function verdictOf({ tasks }: RunContext, replay: Replay): Verdict {
  // Work whose effect no check has shown yet. A subtask that only looks may be there to show it.
  let isOwed = false;
  const judged = tasks.all.map((subtask) => {
    const { result } = tasks.progressOf(subtask.id);
    isOwed ||= !replay.storesNothing(subtask);
    // A loop that has checked each of its items needs no other check, and one that always holds takes nothing from it.
    const isLoop = (subtask.check === undefined || result?.alreadyHeld) && replay.trail.isCheckedByItems(subtask.id);
    const holds = isLoop === true || (result?.alreadyHeld ? !isOwed : result?.status === 'passed');
    if (holds) isOwed = false;
    return { subtask, result, holds };
  });
  const doubted = judged.findLast(({ subtask, holds }) => subtask.check !== undefined && !holds);
  if (!doubted?.result) return { kind: judged.at(-1)?.holds ? 'checked' : 'unchecked' };
  const { subtask, result } = doubted;
  return { kind: 'doubtful', why: doubtOf(replay, subtask, result), isTrouble: !result.alreadyHeld };
}
