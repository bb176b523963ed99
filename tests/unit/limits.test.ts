import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { VERBS } from '../../src-main/script/api';
import { prepare } from '../../src-main/script/sandbox/preflight';
import { parseRoutine } from '../../src-main/routines/format';
import { rowsOf } from '../../src-main/routines/jobs/rows';
import { plannerToolbox } from '../../src-main/planner/tools';
import { refuseBadOrder } from '../../src-main/assistant/orders';
import { CALLS } from '../../src-shared/bridge';

const manual = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
const stated = (what: string) => Number(new RegExp(`\\| ${what} +\\| ([\\d,]+)`).exec(manual)![1]!.replaceAll(',', ''));

const text = (length: number) => '1'.repeat(length);
const many = <T>(length: number, one: T) => Array.from({ length }, () => one);
const order = { instruction: 'Go', approver: 'nobody' } as const;
const routine = (parts: number) => `routine({ version: 1, name: 'A' });${"subtask('A', () => 1);".repeat(parts)}`;
const subtask = { goal: 'A', done_when: 'A' };

test.each<[string, (size: number) => unknown]>([
  ['An instruction', (size) => refuseBadOrder({ ...order, instruction: text(size) })],
  ['Attachments', (size) => refuseBadOrder({ ...order, attachments: many(size, import.meta.filename) })],
  ['A secret or key', (size) => CALLS.saveSecret.parse({ name: 'a', value: text(size), place: 'memory' })],
  ['A script or routine', (size) => prepare(text(size), { readOnly: false })],
  ['Subtasks of a routine', (size) => parseRoutine(routine(size), 'a.js')],
  ['Rows of a job', (size) => rowsOf(many(size, { name: 'Ada' }), { name: 'Name' }, {}, 'a.csv')],
  ['One `type`', (size) => VERBS.get('type')!.args!.parse([text(size)])],
  [
    "Subtasks of a model's plan",
    (size) => plannerToolbox.parse({ id: 'a', name: 'plan', input: { subtasks: many(size, subtask) } }),
  ],
])('%s: what the manual states is taken, and one more is refused', async (what, give) => {
  const limit = stated(what);
  await give(limit);
  await expect(async () => give(limit + 1)).rejects.toThrow(String(limit));
});
