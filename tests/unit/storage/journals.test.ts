import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { journalIn } from './sample';
import { scratchFolder, scratchStorage } from './scratch';

async function finishedJob() {
  const { home, routines, prune } = await scratchStorage();
  const rows = path.join(await scratchFolder(), 'drive', 'rows.csv');
  await mkdir(path.dirname(rows));
  await writeFile(rows, 'name\nAda\n');
  const job = await routines.openJob('add.js', rows);
  await job.mark('ada', { status: 'passed' });
  await job.close('finished');
  const file = await journalIn(home);
  const isKeptAfter = async (days: number) => {
    const then = new Date(Date.now() - days * 86_400_000);
    await utimes(file, then, then);
    await prune({ keepDays: 30, keepRuns: 200 });
    return existsSync(file);
  };
  return { rows, file, results: job.results, isKeptAfter };
}

test('a journal lasts as long as its rows, and then for keepDays', async () => {
  const { rows, results, isKeptAfter } = await finishedJob();
  expect(await isKeptAfter(1000)).toBe(true);
  await rm(rows);
  expect([await isKeptAfter(29), await isKeptAfter(31)]).toEqual([true, false]);
  expect(existsSync(results)).toBe(true);
});

test('rows on a drive that is not there keep their journal for a year', async () => {
  const { rows, file, isKeptAfter } = await finishedJob();
  await writeFile(file.replace('.jsonl', '.results.csv'), '');
  await rm(path.dirname(rows), { recursive: true });
  expect([await isKeptAfter(364), await isKeptAfter(366)]).toEqual([true, false]);
  expect(await readdir(path.dirname(file))).toEqual([]);
});

test('a journal of a newer format is not pruned', async () => {
  const { rows, file, isKeptAfter } = await finishedJob();
  await writeFile(file, (await readFile(file, 'utf8')).replace('"version":2', '"version":3'));
  await rm(rows);
  expect(await isKeptAfter(1000)).toBe(true);
});
