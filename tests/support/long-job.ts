import type { StoredJob } from '../../src-main/ports/storage';
import { Job } from '../../src-main/routines/jobs/job';
import { rowsOf } from '../../src-main/routines/jobs/rows';

const PRESENT = { work: 'work', purpose: 'purpose', saving: 'saving', modified: { routine: 0, rows: 0 } };

/** Takes a job through that many rows, as a run does, with no desktop. `onInput` is where a row's input would be sent. */
export async function workThrough(stored: StoredJob, count: number, onInput?: (row: number) => void) {
  const table = Array.from({ length: count }, (_, at) => ({ company: `Company ${at}`, city: `Town ${at}` }));
  const rows = rowsOf(table, { company: 'Company', city: 'City' }, {}, 'rows.csv');
  const job = await Job.resume(rows, stored, PRESENT, { file: 'rows.csv' });
  for (let row = job.next(); row; row = job.next()) {
    await job.journal.beforeInput({ id: job.counts.row!, subtaskId: 1, action: { verb: 'click' } }, 'click');
    job.journal.scriptEnded();
    onInput?.(row.number);
    await job.settle({ status: 'passed' }, false);
  }
  await job.close();
  return job.counts;
}
