import type { Checkpoint } from '../run/checkpoint';
import type { RunContext } from '../run/context';
import { describeEntry } from '../run/ledger/wording';
import { shorten } from '../screen/control';

const FIRST_FRAME = 'first';

/** What a run takes over from the one that it resumes. */
export interface Resumption {
  checkpoint: Checkpoint;
  /** The picture that `checkpoint.firstScreen` names. */
  firstPicture?: Uint8Array;
  /** The summary of its ending. One that was cut off has none. */
  ending?: string;
  /** The ledger's pictures, by the places of their entries. */
  ledgerPictures?: ReadonlyMap<number, Uint8Array>;
}

/**
 * Puts a new run where the earlier one stood. No grant, approval or failed attempt counts any longer. Tells whether the
 * current subtask had sent input.
 */
export function takeUp(run: RunContext, { checkpoint, firstPicture, ending, ledgerPictures }: Resumption): boolean {
  const { tasks, journal, history, notes, sight, observations, emit, parts } = run;
  const { sending, firstScreen } = checkpoint;
  // The numbers in the earlier code must fail, and not hit whatever would get them now.
  sight.ids.last = checkpoint.lastMarkId;
  history.restore(checkpoint.history);
  for (const [key, value] of checkpoint.notes) notes.set(key, JSON.stringify(value ?? null));
  observations.subject = checkpoint.subject;
  if (firstScreen && firstPicture) {
    parts.recorder.saveFrame(FIRST_FRAME, firstPicture);
    observations.first = {
      listing: { preface: firstScreen.text, sections: [] },
      plain: firstPicture,
      frameId: FIRST_FRAME,
    };
  }
  tasks.restore(checkpoint.tasks);
  if (sending) {
    const { subtaskId, text } = sending;
    const entry = { kind: 'cut-off', text } as const;
    const subtask = tasks.unitOf(subtaskId);
    history.ledger.add(entry);
    journal.addInput({ kind: 'input', label: describeEntry(entry) ?? text, subtaskId, status: 'unknown' });
    subtask.inputs++;
    subtask.hasChanged = true;
    if (!subtask.result) journal.mark(subtask, 'unknown');
  }
  for (const { id } of tasks.all) {
    const { result } = tasks.unitOf(id);
    if (result) emit({ type: 'verified', subtaskId: id, result });
  }

  const { current } = tasks;
  const wasInFlight = current !== undefined && tasks.unitOf(current.id).status === 'unknown';
  if (journal.inputCount > 0) history.ledger.add({ kind: 'resumed' });
  history.news.push(
    ending === undefined ? 'This run was cut off.' : `This run ended short: ${shorten(ending, 600)}`,
    'The user has now resumed it. Anything on the screen may have changed meanwhile.',
  );
  if (current) history.news.push('No mark number in the earlier code or checks is valid any longer.');
  if (wasInFlight)
    history.news.push(
      `Subtask ${current.id} had sent input. See what came of the inputs sent so far, and do only what is left of it.`,
    );
  takeUpLedger(run, ledgerPictures);
  return wasInFlight;
}

function takeUpLedger(
  { tasks, history: { ledger }, witness, emit }: RunContext,
  pictures: Resumption['ledgerPictures'],
): void {
  witness.takeUp(pictures);
  // A checkpoint without a ledger has the checks only with their subtasks.
  const told = new Set(ledger.of('check').map(({ subtaskId }) => subtaskId));
  for (const { id } of tasks.all) {
    const { result, itemSummary } = tasks.unitOf(id);
    if (!result || told.has(id)) continue;
    ledger.add({ kind: 'check', subtaskId: id, result });
    if (itemSummary) ledger.add({ kind: 'earlier', text: itemSummary });
  }
  const rejection = ledger.of('rejection').at(-1);
  if (rejection) emit({ type: 'verified', result: rejection.result });
}
