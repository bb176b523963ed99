import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { workThrough } from '../support/long-job';
import { scratchFolder, scratchStorage } from '../unit/storage/scratch';
import { report, timed, whole } from './figures';

async function bookkeeping(rows: number) {
  const { routines } = await scratchStorage();
  const stored = await routines.openJob('add.js', path.join(await scratchFolder(), 'rows.csv'));
  const ms = await timed(() => workThrough(stored, rows));
  expect((await readFile(stored.results, 'utf8')).match(/,passed,/g)).toHaveLength(rows);
  return ms;
}

test("a job's journal and results file", async () => {
  const [few, many] = [await bookkeeping(1000), await bookkeeping(10_000)];
  const figures = `${whole(many)} ms for 10,000 rows against ${whole(few)} ms for 1,000, ${(many / few).toFixed(1)}x`;
  report("Keeping a job's journal and results file", figures, 'within 12x', many / few <= 12);
});
