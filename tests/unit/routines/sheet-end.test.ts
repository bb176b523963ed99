import { expect, test } from 'vitest';
import type { EventBody, RunEvent } from '../../../src-shared/events';
import { draftRoutine } from '../../../src-main/routines/drafting/draft';

/** Saves a run that saw column A filled down to a row, and typed into one cell. */
async function saved(instruction: string, filled: number, cell: string, code: string) {
  const controls = Array.from({ length: filled }, (_, at) => ({
    role: 'cell' as const,
    name: `A${at + 1}`,
    value: 'x',
    window: 'Book',
  }));
  const target = { id: 1, role: 'cell' as const, name: cell, bounds: { x: 0, y: 0, width: 1, height: 1 } };
  const events: EventBody[] = [
    { type: 'run.started', instruction, mode: 'auto', model: 'any', conversationId: 'run', attachments: [] },
    { type: 'shown', shown: { controls, titles: [], texts: [] } },
    { type: 'script.started', subtaskId: 1, code },
    { type: 'step.started', step: { id: 1, subtaskId: 1, action: { verb: 'type', text: 'Sum', target } } },
    { type: 'script.finished', effects: [{ statement: 0, verb: 'type', sent: 1 }] },
    { type: 'plan', subtasks: [{ id: 1, goal: 'Work', doneWhen: '', status: 'done', attempts: 0 }] },
    { type: 'run.ended', outcome: 'verified', summary: '', done: [], uncertain: [], remaining: [] },
  ];
  const order = { nameFrom: () => 'It', home: '/home/ada', readRows: async () => undefined };
  return (await draftRoutine({ ...order, events: events as RunEvent[] })).source;
}
const LAST = 'numberOf(params.lastRow)';

test.each([
  [
    11,
    'B12',
    "type('=SUM(B2:B11)', { into: 'B12' })",
    `type(\`=SUM(B2:B\${${LAST}})\`, { into: \`B\${${LAST} + 1}\` })`,
  ],
  [30, 'A201', "type('Sum', { into: { role: 'cell', name: 'A201' } })", `name: \`A\${${LAST} + 1}\``],
  [11, 'C2', "for (let n = 2; n <= 11; n++) type('Sum', { into: 'C' + n })", `n <= ${LAST};`],
])('where the data of a sheet ended is a parameter: %#', async (filled, cell, code, expected) => {
  const source = await saved('Add it up', filled, cell, code);
  expect(source).toContain(expected);
  expect(source).toContain("lastRow: 'Last row");
});

test.each([
  ['Fill in the form', 11, 'B3'],
  ['Start a sheet', 0, 'B12'],
  ['Add it up in B12', 11, 'B12'],
])('a cell that does not follow from it stays: %s', async (instruction, filled, cell) => {
  expect(await saved(instruction, filled, cell, `type('Sum', { into: '${cell}' })`)).not.toContain('lastRow');
});
