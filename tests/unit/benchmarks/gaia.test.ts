import path from 'node:path';
import { expect, test } from 'vitest';
import { finalAnswer } from '../../../src-main/evaluation/final-answer';
import { gaiaBenchmark } from '../../../src-main/evaluation/gaia/index';
import { readQuestions } from '../../../src-main/evaluation/gaia/questions';
import { isCorrect } from '../../../src-main/evaluation/gaia/scoring';
import { folderWith, workshopWith } from '../../support/benchmarks/evaluating';
import { failure } from '../storage/scratch';

const row = (more = {}) =>
  JSON.stringify({ task_id: 'a', Question: 'Which city?', Level: 1, 'Final answer': 'Köln', file_name: '', ...more });
const withRows = (...rows: string[]) => folderWith({ 'metadata.jsonl': rows.join('\n') });

test.each([
  ['$1,234.50', '1234.5', true],
  ['17%', '17', true],
  ['1e3', '1000', true],
  ['１７', '17', true],
  ['17 days', '17', false],
  ['', '0', false],
  ['0x10', '16', false],
  ['Sea-Gull.', 'sea gull', true],
  ['the seagull', 'seagull', false],
  ['Koln', 'Köln', false],
  ['B; 2.0', 'b, 2', true],
  ['2, b', 'b, 2', false],
  ['b, 2, c', 'b, 2', false],
  ['St Paul, Rome', 'St. Paul, Rome', false],
  ['1000', '1,000', false],
])('%j for %j is %s', (answer, truth, expected) => expect(isCorrect(answer, truth)).toBe(expected));

test.each([
  ['verified', 'It is 12 km.\n\nFINAL ANSWER: 12\nAnything else?', '12'],
  ['verified', 'Final answer: 3? No.\n**Final Answer:** a, b', 'a, b'],
  ['verified', '**FINAL ANSWER: x_1**', 'x_1'],
  ['verified', 'FINAL ANSWER:\n`ls`', 'ls'],
  ['answered', ' Paris ', 'Paris'],
  ['unverified', 'FINAL ANSWER: 7', '7'],
  ['unverified', '7', ''],
  ['infeasible', 'I cannot give a FINAL ANSWER: no sound', ''],
] as const)('a run that ends %s with %j has answered %j', (outcome, summary, answer) =>
  expect(finalAnswer({ outcome, summary })).toBe(answer),
);

test('questions read the same however the file was saved', async () => {
  const text = `${row()}\r\n\r\n${row({ task_id: 'b', Level: '3', 'Final answer': 0, file_name: null })}\r\n`;
  for (const bytes of [
    `\ufeff${text}`,
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    Buffer.from(text, 'utf16le').swap16(),
  ]) {
    expect((await readQuestions(await folderWith({ 'metadata.jsonl': bytes }))).questions).toEqual([
      { id: 'a', text: 'Which city?', level: '1', answer: 'Köln' },
      { id: 'b', text: 'Which city?', level: '3', answer: '0' },
    ]);
  }
});

test.each([
  [{ 'metadata.jsonl': `${row()}\n{"task_id"` }, 'Line 2 of'],
  [{ 'metadata.jsonl': row({ Question: undefined }) }, 'Question'],
  [{ 'metadata.jsonl': `${row()}\n${row()}` }, 'repeats the task a'],
  [{ 'metadata.jsonl': Buffer.from(row(), 'latin1') }, 'not UTF-8'],
  [{ 'metadata.jsonl': '\n' }, 'holds no questions'],
  [{ 'metadata.parquet': 'PAR1' }, 'Parquet'],
  [{}, 'does not exist'],
])('bad data is refused by name: %#', async (files, message) => {
  await expect(gaiaBenchmark(await folderWith(files)).tasks()).rejects.toMatchObject(
    failure('bad-benchmark-data', message),
  );
});

test.each([
  ['gone.xlsx', 'is missing'],
  ['../secret.txt', 'is a path'],
  ['pointer.png', 'Git LFS'],
])('a question whose attachment is %s is not set up', async (file_name, message) => {
  const folder = await folderWith({
    'data/metadata.jsonl': row({ file_name }),
    'data/pointer.png': 'version https://git-lfs.github.com/spec/v1\n',
    'secret.txt': 'mine',
  });
  const [task] = await gaiaBenchmark(path.join(folder, 'data/metadata.jsonl')).tasks();
  await expect(task!.setUp(workshopWith())).rejects.toMatchObject(failure('bad-benchmark-data', message));
});

test("the test split's placeholder row is no task", async () => {
  const tasks = await gaiaBenchmark(await withRows(row({ task_id: '0-0-0-0-0' }), row({ Level: 2 }))).tasks();
  expect(tasks).toMatchObject([{ id: 'a', group: 'level-2' }]);
});
