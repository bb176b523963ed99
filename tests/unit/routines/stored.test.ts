import { readFile, realpath, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { eventSchema } from '../../../src-shared/events';
import { RoutineLibrary } from '../../../src-main/assistant/routine-library';
import { openRoutines } from '../../../src-main/storage/routines/routine-store';
import { inThread } from '../../support/documents';
import { journalIn, openSample } from '../storage/sample';
import { failure } from '../storage/scratch';

async function sample() {
  const { home, run, runs, routines: store } = await openSample();
  const routines = new RoutineLibrary({
    store,
    runs,
    readTable: inThread.readTable,
    home,
    model: async () => undefined,
  });
  return { home, run, routines };
}

/** A journal is named after the path of its rows, so the sample takes the place of a new one. */
async function sampleJob() {
  const { home, routines } = await sample();
  const file = path.join(home, 'rows.csv');
  await writeFile(file, 'company\nAcme\nZed\nYew\n');
  const open = async () => (await (await routines.prepare({ name: 'Add a customer', each: { file } }))()).job!;
  await (await open()).close();
  const jobs = path.join(home, 'jobs');
  const journal = await journalIn(home);
  const text = await readFile(path.join(jobs, 'sample.jsonl'), 'utf8');
  await writeFile(journal, text.replaceAll('/home/ada', home));
  return { open, journal, text, home, file };
}

test('a routine of version 1 opens, with what is known of it', async () => {
  const { routines } = await sample();
  expect(await routines.read('add-a-customer')).toMatchObject({
    name: 'Add a customer',
    params: { company: 'Company name' },
    draft: false,
    hotkey: 'ctrl+alt+2',
  });
  expect((await routines.settleRepairs('Add a customer', 'accept')).source).toContain("name: 'Store'");
});

test('a journal of version 1 resumes', async () => {
  const job = await (await sampleJob()).open();
  expect(job.counts).toMatchObject({ total: 3, passed: 1, unknown: [2] });
  expect(job.next()?.values).toEqual({ company: 'Yew' });
  await job.close();
});

test('rows that version 1 called passed without evidence were only entered, and none is repeated', async () => {
  const { open, journal, text, home, file } = await sampleJob();
  const [header, , first, second] = text.replaceAll('/home/ada', home).split('\n');
  const passed = (line: string, detail: string) => JSON.stringify({ ...JSON.parse(line), status: 'passed', detail });
  const marks = [passed(first!, 'There is no check.'), passed(second!, 'The check held before the work too.')];
  await writeFile(file, 'company\nAcme\nZed\n');
  await writeFile(journal, [header, ...marks, '{"finished":true}', ''].join('\n'));
  // The second time it is read in the present format.
  for (const version of [1, 2]) {
    expect(await readFile(journal, 'utf8')).toContain(`"version":${version}`);
    const job = await open();
    expect(job.counts).toMatchObject({ total: 2, passed: 0, entered: 2, doubtful: [2] });
    expect(job.next()).toBeUndefined();
    await job.close();
  }
});

test('a finished journal of version 1 knows a file that was saved after it', async () => {
  const { open, journal, text, home } = await sampleJob();
  await writeFile(journal, `${text.replaceAll('/home/ada', home)}{"finished":true}\n`);
  await utimes(journal, new Date(0), new Date(0));
  const job = await open();
  expect(job.isBegun).toBe(false);
  await job.close();
});

test('a journal of version 2 opens', async () => {
  const { journal, home, file } = await sampleJob();
  const text = await readFile(path.join(import.meta.dirname, '../../fixtures/stored/v2/jobs/sample.jsonl'), 'utf8');
  await writeFile(journal, text.replaceAll('/home/ada', home));
  const { marks, basis, ending } = await openRoutines(home).openJob('add-a-customer.js', await realpath(file));
  expect([...marks.values()]).toMatchObject([{ status: 'passed' }, { status: 'entered', isDoubtful: true }]);
  expect({ basis, ending }).toMatchObject({ basis: { work: '5b1f0c2e9d7a4c31' }, ending: 'failed' });
});

test('the job event of a record from before rows could be entered is read', () => {
  const job = { total: 2, passed: 2, failed: 0, unknown: [], results: 'rows.results.csv' };
  expect(eventSchema.parse({ type: 'job', runId: 'run', at: 0, job })).toMatchObject({ job: { ...job, entered: 0 } });
});

test('a journal that is newer or damaged is refused, and never begun afresh', async () => {
  const { open, journal, text } = await sampleJob();
  await writeFile(journal, text.replace('"version":1', '"version":3'));
  await expect(open()).rejects.toMatchObject(failure('newer-format'));
  await writeFile(journal, text.slice(20));
  await expect(open()).rejects.toMatchObject(failure('damaged-file'));
  expect(await readFile(journal, 'utf8')).toBe(text.slice(20));
});
