import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { RoutineLibrary } from '../../../src-main/routines';
import { readTable } from '../../../src-main/storage';
import { journalIn, openSample } from '../storage/sample';
import { failure } from '../storage/scratch';

async function sample() {
  const { home, run, runs, routines: store } = await openSample();
  const routines = new RoutineLibrary({ store, runs, readTable, home, model: async () => undefined });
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
  return { open, journal, text };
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
  expect(job.progress).toMatchObject({ total: 3, passed: 1, unknown: [2] });
  expect(job.next()?.values).toEqual({ company: 'Yew' });
  await job.close();
});

test('a journal that is newer or damaged is refused, and never begun afresh', async () => {
  const { open, journal, text } = await sampleJob();
  await writeFile(journal, text.replace('"version":1', '"version":2'));
  await expect(open()).rejects.toMatchObject(failure('newer-format'));
  await writeFile(journal, text.slice(20));
  await expect(open()).rejects.toMatchObject(failure('damaged-file'));
  expect(await readFile(journal, 'utf8')).toBe(text.slice(20));
});
