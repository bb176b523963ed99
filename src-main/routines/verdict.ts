import type { CheckResult, Subtask } from '../../src-shared/plan';
import type { RunContext } from '../run/context';
import { quoted } from './drafting/syntax';

/** What the checks of a routine that ran to its end come to. `isTrouble`: the screen may not be as the next row needs it. */
export type Verdict = { kind: 'checked' | 'unchecked' } | { kind: 'doubtful'; why: string; isTrouble: boolean };

/** Goes on from the subtask's name. */
export function doubtOf({ observed, wholeTexts = [], alreadyHeld }: CheckResult): string {
  const advice = alreadyHeld
    ? ' Let its check look for something that this work alone brings about.'
    : wholeTexts.length > 0
      ? ` If that text means success, give the subtask the option accepts: [${wholeTexts.map(quoted).join(', ')}].`
      : '';
  return `could not be verified. ${observed.replace(/(?<![.!?])$/, '.')}${advice}`;
}

/** `firstEntry` is the id of the first subtask that may enter data. */
export function verdictOf(run: RunContext, firstEntry = 0, nameOf: (subtask: Subtask) => string): Verdict {
  const { tasks } = run;
  // Work whose effect no check has shown yet. A subtask that only looks may be there to show it.
  let isOwed = false;
  const judged = tasks.all.map((subtask) => {
    const { result, hasChanged = false } = tasks.unitOf(subtask.id);
    // One that only finds the way to where the data goes asks for a state, which may well have been there before.
    isOwed ||= hasChanged && subtask.id >= firstEntry;
    // A loop that has checked each of its items needs no other check, and one that always holds takes nothing from it.
    const isLoop = (subtask.check === undefined || result?.alreadyHeld) && isCheckedByItems(run, subtask);
    const holds = isLoop === true || (result?.alreadyHeld ? !isOwed : result?.status === 'passed');
    if (holds) isOwed = false;
    return { subtask, result, holds };
  });
  const doubted = judged.findLast(({ subtask, holds }) => subtask.check !== undefined && !holds);
  if (!doubted?.result) return { kind: judged.at(-1)?.holds ? 'checked' : 'unchecked' };
  const { subtask, result } = doubted;
  return { kind: 'doubtful', why: `${nameOf(subtask)} ${doubtOf(result)}`, isTrouble: !result.alreadyHeld };
}

/** Whether it ended with a loop in which every item passed its check. */
function isCheckedByItems({ tasks, journal }: RunContext, { id }: Subtask): boolean {
  const items = tasks.unitOf(id).items.begun.filter(({ subtaskId }) => subtaskId === id);
  const lastChange = journal.inputs.findLast(({ subtaskId, hasChanged }) => subtaskId === id && hasChanged)?.at ?? 0;
  return items.every(({ status }) => status === 'passed') && items.some(({ at = 0 }) => at > lastChange);
}
