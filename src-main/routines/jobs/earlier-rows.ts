import { setupFailure } from '../../../src-shared/failure';
import type { Replay } from '../../../src-shared/routines';
import { count } from '../../../src-shared/wording/en';
import { isDone, type Unit } from '../../ports/journal';
import type { JobBasis, RowMark, StoredJob } from '../../ports/storage';
import type { Row } from './rows';

/** A file that is saved this long after its job broke off may well be the next export, and no correction. */
const CORRECTION_MS = 12 * 3_600_000;

type Marks = ReadonlyMap<string, RowMark>;

/** What a job is about to be run with, and when its two files were last written. */
export interface Present extends JobBasis {
  modified: { routine: number; rows: number };
}

/** What a run makes of the marks that earlier runs left. */
export interface Inheritance {
  /** Those to go on from. Missing when they stand as they are. */
  marks?: Marks;
  /** Why only the user can say whether the rows that they mark are done. */
  doubt?: string;
  /** What the user is told, where OSCAR has settled it. */
  notice?: string;
}

export function hadInput(mark: Pick<Unit, 'status'> | undefined): boolean {
  return isDone(mark) || mark?.status === 'unknown';
}

/**
 * A mark holds for one piece of work on one row's data. It is taken as it stands only while the job is plainly the same:
 * the same work, on the same saving of the file or on one that was edited soon after the job broke off.
 */
export function inheritanceOf(
  rows: readonly Row[],
  stored: StoredJob,
  present: Present,
  { file, redo }: NonNullable<Replay['each']>,
): Inheritance {
  if (redo === 'all') return { marks: new Map() };
  const { ending } = stored;
  const same = comparison(stored, present);
  const moved = same.saving && !same.work ? byPlace(rows, stored.marks) : undefined;
  const marks = moved ?? stored.marks;
  const known = rows.filter(({ key }) => hadInput(marks.get(key))).length;
  if (ending === 'finished' && known === 0 && redo !== 'none' && !redo?.length) return { marks: new Map() };
  if (redo === 'none') return { marks: moved };

  const gone = respelledAmong(rows, marks, redo ?? []);
  const asks = redo === undefined && known > 0;
  const these = `${known === rows.length && known > 1 ? 'all ' : ''}${count(known, 'row')}`;
  const isMended = same.purpose && ending === 'failed';
  const warning = gone > 0 ? ` ${goneText(gone, 'it')}, and may be among the others in another spelling.` : '';
  if (asks && !same.work && !isMended)
    return { marks: moved, doubt: `The routine has changed since it was run for ${these} of ${file}.${warning}` };
  const isLate = present.modified.rows > (stored.writtenAt ?? Infinity) + CORRECTION_MS;
  const since = ending === 'finished' ? 'finished' : 'last ran';
  if (asks && !same.saving && (ending === 'finished' || isLate))
    return { doubt: `${file} has been saved anew since its job ${since}, and that job had ${these} of it.${warning}` };
  if (gone > 0)
    throw setupFailure(
      'rows-changed',
      `${goneText(gone, file)}, so OSCAR cannot tell which rows are new.`,
      'Give --redo none to run those that it does not know, or --redo all to run every row.',
    );
  const change = same.work ? `${file} has been edited.` : 'The routine has been mended since a row failed.';
  const notice = `${change} The job goes on, without the ${count(known, 'row')} that it had.`;
  return { marks: moved, notice: asks && !(same.work && same.saving) ? notice : undefined };
}

function goneText(gone: number, file: string): string {
  return `${count(gone, 'row')} entered earlier ${gone === 1 ? 'is' : 'are'} no longer in ${file} with the same values`;
}

function comparison(
  { basis, ending, writtenAt = Infinity }: StoredJob,
  present: Present,
): Record<keyof JobBasis, boolean> {
  if (!basis) {
    const isUntouched = present.modified.routine <= writtenAt;
    // A journal of version 1 does not say whether a row's failure ended the job, so an edit halfway counts as a mend.
    return { work: isUntouched || ending !== 'finished', purpose: true, saving: present.modified.rows <= writtenAt };
  }
  return {
    work: basis.work === present.work,
    purpose: basis.purpose === present.purpose,
    saving: basis.saving === present.saving,
  };
}

/** With a parameter added or renamed, every row has another key. In the very same file it still has its number. */
function byPlace(rows: readonly Row[], marks: Marks): Marks | undefined {
  if (rows.some(({ key }) => marks.has(key))) return undefined;
  const numbered = new Map([...marks.values()].filter(hadInput).map((mark) => [mark.place?.[0], mark]));
  return new Map(
    rows.flatMap(({ key, number }) => {
      const mark = numbered.get(number);
      return mark ? [[key, mark] as const] : [];
    }),
  );
}

/** How many entered rows have gone while others are new. A spreadsheet may only have dropped their zeros. */
function respelledAmong(rows: readonly Row[], marks: Marks, redone: readonly number[]): number {
  if (rows.every(({ key }) => marks.has(key))) return 0;
  const keys = new Set(rows.map(({ key }) => key));
  return [...marks].filter(([key, mark]) => isDone(mark) && !keys.has(key) && !redone.includes(mark.place?.[0] ?? 0))
    .length;
}

/** A row of unknown outcome whose values were corrected is still that row, unless rows have been deleted since. */
export async function passOnFlags(rows: readonly Row[], stored: StoredJob): Promise<void> {
  const keys = new Set(rows.map(({ key }) => key));
  for (const [key, mark] of Array.from(stored.marks)) {
    const [number, among = Infinity] = mark.place ?? [];
    if (mark.status !== 'unknown' || keys.has(key) || rows.length < among) continue;
    const heir = rows.find((row) => row.number === number && !stored.marks.has(row.key));
    if (!heir) continue;
    await stored.mark(heir.key, { ...mark, detail: 'It got input before its values were changed.' });
    await stored.mark(key, { status: 'pending' });
  }
}
