import { readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import type { Answer } from '../../../src-shared/requests';
import { act, plan } from '../../support/fake-model';
import { at } from '../../support/fake-run';
import { csv, job, ROWS } from './job';
import { library, shop } from './shop';

const reply = (text: string): Answer => ({ kind: 'reply', text });
const OTHER_WORK = ROWS.replace("type(params.company, { into: 'Name', replace: true });", "$&\n    click('Dead');");

/** A finished job, whose file is then exported with these rows. */
async function nextMonth(...names: string[]) {
  const kept = await job(csv('A', 'B'));
  await kept.run();
  await kept.write('rows.csv', csv(...names));
  await utimes(kept.file, new Date(2040, 0), new Date(2040, 0));
  kept.widgets.find(({ role }) => role === 'text')!.name = 'Ready';
  kept.records.length = 0;
  return kept;
}

test.each([[['A', 'B']], [['B', 'A']], [['A']], [['A', 'B', 'C']], [['B', 'C']]])(
  'an export with the rows %j of a finished job runs nothing unless a person says what is meant',
  async (names) => {
    const { run, records, table } = await nextMonth(...names);
    const results = await table();
    for (const approver of ['yes', 'nobody'] as const)
      expect(await run({ approver })).toMatchObject({
        outcome: 'declined',
        summary: expect.stringMatching(/saved anew.*--redo all.*--redo none/),
      });
    expect((await run({ answers: [{ kind: 'decline' }] })).outcome).toBe('declined');
    expect([records, await table()]).toEqual([[], results]);
    const asked = await run({ answers: [reply('what?'), reply('Enter them again')] });
    expect(asked).toMatchObject({ outcome: 'verified', kinds: ['question', 'question'] });
    // The very same saving is not asked about, nor entered once more.
    expect(await run({ answers: [] })).toMatchObject({ outcome: 'verified', kinds: [] });
    expect(records).toEqual(names);
  },
);

test('the rows that were had can be left out, by an answer or beforehand', async () => {
  const { run, records, write } = await nextMonth('B', 'C');
  const asked = await run({ answers: [reply('Leave them out')] });
  expect(asked.requests).toMatchObject([{ text: expect.stringContaining('1 row entered earlier is no longer in it') }]);
  await write('rows.csv', csv('A', 'C', 'D'));
  expect((await run({}, { redo: 'none' })).outcome).toBe('verified');
  expect(records).toEqual(['C', 'D']);
});

test('a copy that keeps the size and time of the last export is still another export', async () => {
  const { run, file, write } = await nextMonth('A', 'B');
  await run({}, { redo: 'none' });
  await rm(file);
  await write('rows.csv', csv('A', 'B'));
  await utimes(file, new Date(2040, 0), new Date(2040, 0));
  expect((await run()).outcome).toBe('declined');
});

test('a routine that now does other work is asked about, and one with other words, waits or checks is not', async () => {
  const { run, records, routine } = await job(csv('A', 'B'));
  await run();
  const reworded = ROWS.replace("'Add it'", "'Enter it'").replace(
    '    click(',
    '    // Slow.\n    wait(5);\n    click(',
  );
  await writeFile(routine, reworded.replace('exists(', 'find('));
  expect((await run()).outcome).toBe('verified');
  await writeFile(routine, OTHER_WORK);
  expect(await run()).toMatchObject({ outcome: 'declined', summary: expect.stringContaining('routine has changed') });
  await run({ answers: [reply('yes')] });
  expect(records).toEqual(['A', 'B', 'A', 'B']);
});

test('with a parameter renamed, the rows of a finished job are not entered twice without a word', async () => {
  const { run, records, routine } = await job(csv('A', 'B'));
  await run();
  await writeFile(
    routine,
    ROWS.replace("company: 'Company name'", "firm: 'Company'").replaceAll('params.company', 'params.firm'),
  );
  expect((await run()).outcome).toBe('declined');
  expect((await run({}, { redo: 'none' })).summary).toContain('2 of them earlier');
  expect(records).toEqual(['A', 'B']);
});

test('a routine that is deleted and saved anew under its name is asked about, whatever its text', async () => {
  const { learn, replay, routines, write } = await library();
  const code = "type('Acme', { into: 'Name' }); click('Save');";
  const save = () =>
    learn(shop().desktop, { instruction: 'Add Acme', planner: [plan({ code, check: "exists('Saved Acme')" })] }, 'Add');
  const order = { name: 'Add', each: { file: await write('rows.csv', 'Name\nA\nB') } };
  await save();
  expect((await replay(shop().desktop, order)).outcome).toBe('verified');
  await routines.delete('Add');
  await save();
  expect((await replay(shop().desktop, order)).outcome).toBe('declined');
});

test('a routine that is mended after a row failed goes on, says so, and repeats nothing', async () => {
  const { run, records, routine } = await job(csv('A', '?B', 'C'));
  await run();
  await writeFile(routine, ROWS.replace(/.*No such company.*\n/, ''));
  const ran = await run();
  expect(ran.outcome).toBe('verified');
  expect(ran.all('notice').map(({ text }) => text)).toEqual([expect.stringContaining('has been mended')]);
  expect(records).toEqual(['A', '?B', 'C']);
});

test('a file that is corrected after a row failed goes on and says so, and one exported much later is asked about', async () => {
  const { run, records, write, file } = await job(csv('A', '?B', 'C'));
  await run();
  await write('rows.csv', csv('A', 'B', 'C'));
  await utimes(file, new Date(2040, 0), new Date(2040, 0));
  expect(await run()).toMatchObject({
    outcome: 'declined',
    summary: expect.stringContaining('since its job last ran'),
  });
  await write('rows.csv', csv('A', 'B', 'C'));
  expect((await run()).all('notice').map(({ text }) => text)).toEqual([expect.stringContaining('without the 1 row')]);
  expect(records).toEqual(['A', 'B', 'C']);
});

test('halfway through a job, other work is asked about if nothing had failed or its goal is another', async () => {
  const stopped = await job(csv('A', 'B'));
  await stopped.run({ onEvent: at('job', 3, (send) => send({ type: 'stop' })) });
  await writeFile(stopped.routine, OTHER_WORK);
  const failed = await job(csv('A', '?B'));
  await failed.run();
  await writeFile(failed.routine, OTHER_WORK.replace('Add it', 'Flag it'));
  for (const { run, records } of [stopped, failed])
    expect([(await run()).outcome, records]).toEqual(['declined', ['A']]);
});

test('a repair that is accepted halfway is the same work', async () => {
  const { run, records, routines, routine } = await job(csv('A1', 'B2', 'C3'), { save: 'Store' });
  const planner = [act({ id: 1, code: "click('Store')" })];
  await run({ planner, onEvent: at('job', 4, (send) => send({ type: 'stop' })) });
  await routines.settleRepairs('Add', 'accept');
  expect(await readFile(routine, 'utf8')).toContain('Store');
  expect((await run()).outcome).toBe('verified');
  expect(records).toEqual(['A1', 'B2', 'C3']);
});

test('a row that was entered can be corrected and redone by its number', async () => {
  const { run, records, write } = await nextMonth('A', 'Bee');
  expect((await run({}, { redo: [2] })).outcome).toBe('verified');
  await write('rows.csv', csv('A', 'Bee', 'C'));
  expect((await run()).summary).not.toContain('no longer');
  expect(records).toEqual(['Bee']);
});
