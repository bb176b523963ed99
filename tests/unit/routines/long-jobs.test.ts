import { expect, test } from 'vitest';
import type { RowMark, StoredJob } from '../../../src-main/ports/storage';
import { workThrough } from '../../support/long-job';

function inMemory() {
  const marks = new Map<string, RowMark>();
  const file = { linesWritten: 0, statuses: [] as string[] };
  const stored: StoredJob = {
    marks,
    results: 'rows.results.csv',
    begin: async () => {},
    mark: async (key, mark) => void marks.set(key, mark),
    async report([, ...lines]) {
      file.linesWritten += lines.length;
      file.statuses = lines.map(([, status]) => status!);
    },
    close: async () => {},
  };
  return { stored, file };
}

test('ten times the rows write ten times the lines, and the file ends whole', async () => {
  const written: number[] = [];
  for (const rows of [1000, 10_000]) {
    const { stored, file } = inMemory();
    expect(await workThrough(stored, rows)).toMatchObject({ total: rows, passed: rows });
    expect(file.statuses).toEqual(Array(rows).fill('passed'));
    written.push(file.linesWritten);
  }
  expect(written[1]).toBe(10 * written[0]!);
});

test.each([
  [100, 1],
  [101, 2],
  [250, 3],
])('cut off at any input of %i rows, the file is unsure of at most %i, and wrong about none', async (rows, most) => {
  const { stored, file } = inMemory();
  const { passed } = await workThrough(stored, rows, (row) => {
    const having = (status: string) => file.statuses.flatMap((one, at) => (one === status ? at + 1 : []));
    expect(having('passed').filter((number) => number >= row)).toEqual([]);
    expect(having('pending').filter((number) => number <= row)).toEqual([]);
    expect(having('unknown').length).toBeLessThanOrEqual(most);
  });
  expect(passed).toBe(rows);
});
