import { expect, test } from 'vitest';
import { exitOfEnding } from '../../../src-main/hosts/cli/exit';
import { button, label } from '../../support/fake-device';
import { csv, job, ROWS } from './job';
import { library, shop } from './shop';

const CHECK = "() => exists('Saved ' + params.company),";
/** It says "Saved" and no more, so the message of one row looks like that of the next. */
const TERSE = { isTerse: true };
const checkedBy = (check: string) => ROWS.replace(CHECK, check);

test('rows that nothing checked are entered and not passed, and are not repeated', async () => {
  const { run, records, statuses } = await job(csv('A', 'B'), {}, checkedBy(''));
  const first = await run();
  expect(first).toMatchObject({
    outcome: 'ran',
    summary: expect.stringContaining('2 of 2 rows entered. Nothing checked them.'),
  });
  expect(first.all('job').at(-1)?.job).toMatchObject({ passed: 0, entered: 2, doubtful: [] });
  expect((await run()).outcome).toBe('ran');
  expect(await statuses()).toEqual(['entered', 'entered']);
  expect(records).toEqual(['A', 'B']);
});

test('a message that lingers passes only the first row; the job goes on, and never counts as done', async () => {
  const { run, records, statuses } = await job(
    csv('A', 'B', 'C', 'D', 'E'),
    TERSE,
    checkedBy("() => exists('Saved'),"),
  );
  const ended = { outcome: 'partly-done', summary: expect.stringContaining('could not tell for rows 2, 3, 4, 5.') };
  const first = await run();
  expect(first).toMatchObject(ended);
  expect(exitOfEnding(first)).toBe(4);
  expect(await run()).toMatchObject(ended);
  expect(await statuses()).toEqual(['passed', 'entered', 'entered', 'entered', 'entered']);
  await run({}, { redo: [3] });
  expect(records).toEqual(['A', 'B', 'C', 'D', 'E', 'C']);
});

test('a check that cannot tell for another reason ends the job at an entered row, unless it is to keep going', async () => {
  const broken = checkedBy("() => exists('Saved') && JSON.parse('{'),");
  const { run, records, statuses } = await job(csv('A', 'B', 'C', 'D', 'E'), {}, broken);
  expect(await run()).toMatchObject({
    outcome: 'unverified',
    summary: expect.stringMatching(/^Row 1: .*could not be verified/),
  });
  expect(await statuses()).toEqual(['entered', 'pending', 'pending', 'pending', 'pending']);
  await run({}, { keepGoing: true });
  expect(await statuses()).toEqual(['entered', 'entered', 'entered', 'entered', 'pending']);
  expect(records).toEqual(['A', 'B', 'C', 'D']);
});

test('a row that stops at a doubt before its last subtask is of unknown outcome', async () => {
  const source = `${checkedBy("() => exists('Saved') && JSON.parse('{'),")}\nsubtask('Close', () => click('Dead'));`;
  const { run, statuses, desktop } = await job(csv('A', 'B'), {}, source);
  expect((await run()).outcome).toBe('unverified');
  expect(await statuses()).toEqual(['unknown', 'pending']);
  expect(desktop.received).not.toContain('click Dead');
});

test('a form that is open already is no doubt, but a later check does not vouch for an earlier one', async () => {
  const open = "subtask('Open the form', () => click('Dead'), () => exists('City'));\nsubtask(";
  const first = await job(csv('A', 'B'), {}, ROWS.replace('subtask(', open));
  expect((await first.run()).outcome).toBe('verified');

  const turn =
    "subtask('Turn the page', () => click('Next'), (before) => !exists(before), { before: () => find('Page').name });";
  const second = await job(csv('A', 'B'), TERSE, `${checkedBy("() => exists('Saved'),")}\n${turn}`);
  const page = label('Page 1');
  second.widgets.push(
    page,
    button('Next', () => (page.name = `Page ${second.records.length + 1}`)),
  );
  await second.run();
  expect(await second.statuses()).toEqual(['passed', 'entered']);
});

test('a subtask that only looks cannot pass the work before it on a message that lingers', async () => {
  const { run, statuses } = await job(
    csv('A', 'B'),
    TERSE,
    `${checkedBy('')}\nsubtask('See', () => {}, () => exists('Saved'));`,
  );
  await run();
  expect(await statuses()).toEqual(['passed', 'entered']);
});

test.each([
  ['', ", { check: (name) => exists('Saved ' + name) }", 'verified'],
  ['', '', 'ran'],
  ["click('Dead');", ", { check: (name) => exists('Saved ' + name) }", 'ran'],
])(
  'the checks of a loop vouch for its subtask, but not for what follows the loop: %#',
  async (after, options, outcome) => {
    const { add, replay } = await library();
    await add(`routine({ version: 1, name: 'Add' });
subtask('Add', () => { each(['A', 'B'], (name) => { type(name, { into: 'Name' }); click('Save'); }${options}); ${after} });`);
    expect((await replay(shop().desktop, { name: 'Add' })).outcome).toBe(outcome);
  },
);

test('a single replay whose check held before is unverified, and the routine stays a draft', async () => {
  const { add, replay, routines } = await library();
  await add(checkedBy("() => exists('City'),"));
  const { desktop, records } = shop();
  const ran = await replay(desktop, { name: 'Add', params: { company: 'A', city: '-' } });
  expect([ran.outcome, records]).toEqual(['unverified', ['A']]);
  expect((await routines.read('Add')).draft).toBe(true);
});
