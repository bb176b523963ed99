import { Failure } from '../../src-shared/failure';
import { shorten } from '../screen/control';
import type { Recorder } from '../ports/storage';
import type { Checkpoint } from './checkpoint';
import type { RunContext } from './context';
import { callsIn } from '../routines/drafting/syntax';
import type { Revision } from './task-list';

const FIRST_FRAME = 'first';

/** What a run takes over from the one that it resumes. */
export interface Resumption {
  checkpoint: Checkpoint;
  /** The picture that `checkpoint.firstScreen` names. */
  firstPicture?: Uint8Array;
  /** The summary of its ending. One that was cut off has none. */
  ending?: string;
}

/** Puts a new run where the earlier one stood. No grant, approval or failed attempt counts any longer. */
export function takeUp(
  { tasks, history, notes, sight, situation, emit }: Omit<RunContext, 'scripts'>,
  { checkpoint, firstPicture, ending }: Resumption,
  recorder: Recorder,
): void {
  const { sending, firstScreen } = checkpoint;
  // The numbers in the earlier code must fail, and not hit whatever would get them now.
  sight.ids.last = checkpoint.lastMarkId;
  history.restore(checkpoint.history);
  for (const [key, value] of checkpoint.notes) notes.set(key, JSON.stringify(value ?? null));
  situation.subject = checkpoint.subject;
  if (firstScreen && firstPicture) {
    recorder.saveFrame(FIRST_FRAME, firstPicture);
    situation.first = {
      listing: { preface: firstScreen.text, sections: [] },
      plain: firstPicture,
      frameId: FIRST_FRAME,
    };
  }
  tasks.restore(checkpoint.tasks);
  if (sending) {
    history.noteDoubtfulInput(sending.text);
    tasks.progressOf(sending.subtaskId).inputs++;
  }
  for (const { id } of tasks.all) {
    const { result } = tasks.progressOf(id);
    if (result) emit({ type: 'verified', subtaskId: id, result });
  }

  const { current } = tasks;
  const wasInFlight = current !== undefined && tasks.progressOf(current.id).inputs > 0;
  if (history.inputCount > 0) history.noteInterruption();
  situation.mayPlanAnew = true;
  situation.checksFirst = wasInFlight || (!current && tasks.all.length > 0);
  // Another way after a failure is still a re-plan, which the user may have declined.
  const failed = history.failures.at(-1);
  if (current && failed?.subtaskId === current.id && failed.code === (current.code ?? ''))
    situation.failure = failed.result;
  situation.halfRun = wasInFlight ? current.code : undefined;
  situation.news.push(
    ending === undefined ? 'This run was cut off.' : `This run ended short: ${shorten(ending, 600)}`,
    'The user has now resumed it. Anything on the screen may have changed meanwhile.',
  );
  if (current) situation.news.push('No mark number in the earlier code or checks is valid any longer.');
  if (wasInFlight)
    situation.news.push(
      `Subtask ${current.id} had sent input. See what came of the inputs sent so far, and do only what is left of it.`,
    );
}

/** Refuses, once, to run from the top the very code that had sent input. A loop with each() knows where it was. */
export function refuseBlindRerun({ situation }: RunContext, { unfinished: [next], ready }: Revision): void {
  const code = next && ready.includes(next.id) ? next.code?.trim() : undefined;
  if (!code || code !== situation.halfRun?.trim() || callsIn(code).includes('each')) return;
  situation.halfRun = undefined;
  throw new Failure(
    'script',
    'bad-plan',
    'This code had already sent input before the run was resumed, and would send it again.',
    'Write code for what is left. Give the same code again only if you see that those inputs left nothing behind.',
  );
}
