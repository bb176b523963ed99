import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { closingLines } from '../../../src-main/evaluation/lines';
import { renderEvaluation } from '../../../src-main/evaluation/report';
import { summarise } from '../../../src-main/evaluation/summary';
import { ResultsFolder } from '../../../src-main/evaluation/results-folder';
import { emptyFolder, SAMPLE, SWITCHES } from '../../support/evaluation';

const sample = await new ResultsFolder(SAMPLE).read();

test('the stored sample opens, and its figures are those worked out from its tasks', () => {
  expect(summarise(sample.tasks)).toMatchObject({
    scored: 6,
    solved: 3,
    notSetUp: 1,
    errors: 1,
    pending: 1,
    answered: 1,
    calls: 24,
    medianCalls: 3.5,
    replansPerSuccess: 2 / 3,
    stepsPerReplan: 30 / 5,
    redundancy: 2 / 6,
    byGroup: [
      { group: 'easy', scored: 3, solved: 2, medianCalls: 2 },
      { group: 'hard', scored: 3, solved: 1, medianCalls: 5 },
    ],
    failures: [
      { class: 'FC', tasks: 1, redundancy: 0 },
      { class: 'RSL', tasks: 1, redundancy: 2 / 3 },
      { class: 'IA', tasks: 1, redundancy: null },
      { class: 'other', tasks: 0, redundancy: null },
    ],
    byState: { Plan: { calls: 18 }, Verify: { calls: 6 } },
  });
});

test('a comparison covers only the tasks that both have scored', () => {
  const [first, second] = sample.tasks;
  const other = { ...sample, tasks: [{ ...second, id: first.id, measures: (sample.tasks[2] as any).measures }] };
  expect(closingLines(sample, other).at(-1)).toContain(
    '1 task scored in both: 1 solved against 1, with 2 calls against 5 (0.4×)',
  );
});

test('text from a task or a model stays text in the report', () => {
  const hostile = '<img src=x>';
  const tasks = sample.tasks.map((task) => ({
    ...task,
    id: task.id + hostile,
    group: hostile,
    reason: hostile,
    instruction: hostile,
  }));
  const results = { ...sample, tasks, switches: { ...sample.switches, model: hostile } };
  expect(renderEvaluation(results, results)).not.toContain('<img');
});

test.each([
  ['a newer format', (text: string) => text.replace('"version": 1', '"version": 2'), 'newer OSCAR'],
  ['a torn file', (text: string) => text.slice(0, 500), 'not valid JSON'],
  ['another program’s file', () => '{"passed": 3}', '"format" is not valid'],
  ['a link out of the folder', (text: string) => text.replace('"tasks/', '"https://example.test/'), 'reports'],
])('%s is refused and left as it is', async (_name, spoil, message) => {
  const folder = await emptyFolder();
  const text = spoil(await readFile(new ResultsFolder(SAMPLE).resultsFile, 'utf8'));
  await writeFile(folder.resultsFile, text);
  await expect(folder.change(SWITCHES, () => [])).rejects.toThrow(message);
  expect(await readFile(folder.resultsFile, 'utf8')).toBe(text);
});
