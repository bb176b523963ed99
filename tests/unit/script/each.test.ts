import { expect, test } from 'vitest';
import { useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, field, label, type FakeWindow } from '../../support/fake-device';
import { act, patch, plan, verdict } from '../../support/fake-model';
import { at, runOn, type Scenario } from '../../support/fake-run';

useSimulatedTime();

const ROWS = ['r1', 'r2', 'r3', 'r4', 'r5'];

/** A form and a list of what it stored. At `fault`, once, it shows an error page, having stored the row or not. */
async function entering(scenario: Scenario, fault?: { row: string; stores: boolean }) {
  const stored: string[] = [];
  const name = field('Name');
  const toForm = () => (window.widgets = form);
  const add = button('Add', () => {
    const row = name.value ?? '';
    const isFaulty = fault?.row === row;
    if (!isFaulty || fault?.stores) stored.push(row);
    window.widgets = isFaulty ? [label('Error 500'), button('Back', toForm)] : [...form, label(`Saved ${row}`)];
    if (isFaulty) fault = undefined;
  });
  const list = button('List', () => (window.widgets = [...form, ...stored.map((row) => label(`Saved ${row}`))]));
  const form = [name, add, list, button('Tick')];
  const window: FakeWindow = { title: 'Form', widgets: form };
  return { ...(await runOn(new FakeDesktop(window), scenario)), stored };
}

const BODY = "(row) => { type(row, { into: 'Name', replace: true }); click('Add') }";
const CHECK = "{ check: (row) => exists('Saved ' + row) }";
const each = (rows = ROWS, options = CHECK, body = BODY) => `each(${JSON.stringify(rows)}, ${body}, ${options});`;
const all = { code: each() };
const RECOVER = "click('Back'); click('List');";
const stores = { row: 'r3', stores: true };

test.each([true, false])('after an error page every row is there once (it was stored: %s)', async (isStored) => {
  const run = await entering(
    { planner: [plan(all), patch({ code: RECOVER + each() })] },
    { row: 'r3', stores: isStored },
  );
  expect(run).toMatchObject({ outcome: 'verified', stored: ROWS });
  expect(run.told[1]).toContain('2 item(s) passed, up to "r2". Outcome unknown, as input was sent: "r3"');
});

test.each([
  ['no check', `click('Back'); ${each(ROWS, '{}')}`],
  ['the same check on the same screen', `log(1); ${each()}`],
  ['a check that cannot see the stored rows', `click('Back'); ${each()}`],
])('an unknown row is not entered again on the word of %s', async (_title, code) => {
  const run = await entering({ planner: [plan(all), patch({ code })] }, stores);
  expect(run.stored).toEqual(['r1', 'r2', 'r3']);
  expect(run.told[2]).toContain('may or may not have been stored');
});

test.each([
  [
    'another key',
    [{ code: RECOVER + each(ROWS, "{ key: (row) => '#' + row, check: (row) => exists('Saved ' + row) }") }],
  ],
  ['only the rest', [{ code: RECOVER + each(ROWS.slice(2)) }]],
  [
    'a split',
    [
      { goal: 'Recover', code: RECOVER },
      { goal: 'Enter', ...all },
    ],
  ],
  ['a split whose parts overlap', [{ code: RECOVER + each(ROWS.slice(0, 4)) }, { goal: 'The rest', ...all }]],
])('the journal lasts through a patch with %s', async (_title, parts) => {
  expect((await entering({ planner: [plan(all), patch(...parts)] }, stores)).stored).toEqual(ROWS);
});

test('and through a script that catches the failure and starts again', async () => {
  const script = `try { ${each()} } catch { ${RECOVER} ${each()} }`;
  expect(await entering({ script }, stores)).toMatchObject({ outcome: 'ran', stored: ROWS });
});

test('and through a repair', async () => {
  const planner = [plan({ code: each(ROWS.slice(0, 4)) }), patch({ ...all, look_again: true })];
  const run = await entering({ planner, verifier: [verdict('failed')] });
  expect(run.stored).toEqual(ROWS);
  expect(run.told[2]).toContain('skipped 4 item(s)');
});

test('and through a new plan after a split', async () => {
  const planner = [plan(all), patch({ goal: 'Look' }, { goal: 'Enter' }), plan({ code: RECOVER + each() })];
  const onEvent = at('notice', 2, (send) => send({ type: 'steer', text: 'Go back first.' }));
  expect((await entering({ planner, onEvent }, stores)).stored).toEqual(ROWS);
});

test("and through the user's replacing the subtask", async () => {
  const onEvent = at('item', 4, (send) => send({ type: 'edit-plan', subtasks: [{ goal: 'Enter them all' }] }));
  const planner = [plan(all), act({ id: 2, done_when: 'All are in.', code: `click('List'); ${each()}` })];
  expect((await entering({ planner, onEvent })).stored).toEqual(ROWS);
});

test('no interruption, at any moment, makes a row go in twice or not at all', async () => {
  for (const type of ['item', 'step.started', 'step.finished'] as const) {
    for (const nth of [3, 4]) {
      const onEvent = at(type, nth, (send) => send({ type: 'steer', text: 'Go on.' }));
      const run = await entering({ planner: [plan(all), plan({ code: `click('List'); ${each()}` })], onEvent });
      expect(run.stored, `${type} ${nth}`).toEqual(ROWS);
    }
  }
});

test('a pause in the middle of a row lets the same code go on', async () => {
  const onEvent = at('step.started', 4, (send) => (send({ type: 'pause' }), send({ type: 'resume' })));
  expect((await entering({ planner: [plan(all), act({ id: 1 })], onEvent })).stored).toEqual(ROWS);
});

test.each([
  [each(), 'Item "r1": Its body ran, but its check did not hold. The check saw: exists("Saved r1") gave false'],
  [each(ROWS, "{ check: () => find('Thanks') }"), 'The check saw: Nothing fits {"name":"Thanks"}'],
  [each(ROWS, '{ check: () => null.x }'), 'Item "r1": In its check: cannot read'],
  [each(ROWS, '{}', '() => null.x'), 'Item "r1": In its body: cannot read'],
])('a broken item says which part broke, and what its check saw (%#)', async (script, feedback) => {
  expect((await entering({ script }, { row: 'r1', stores: false })).summary).toContain(feedback);
});

test('a stop says which rows are in and which is uncertain', async () => {
  const run = await entering({
    planner: [plan(all)],
    onEvent: at('step.finished', 4, (send) => send({ type: 'stop' })),
  });
  expect(run.uncertain).toEqual([expect.stringMatching(/1 item\(s\) passed.*unknown.*"r2"/)]);
});

test('a later subtask of the plan does its own work on the same rows', async () => {
  const run = await entering({ planner: [plan(all, { code: each(ROWS, '{}', "() => click('Tick')") })] });
  expect(run.received.filter((input) => input === 'click Tick')).toHaveLength(5);
});

test('a repair with other work on them needs a check, and then does it', async () => {
  const body = "(row) => { type(row + 'b', { into: 'Name', replace: true }); click('Add') }";
  const other = (options: string) => patch({ code: each(['r1'], options, body) });
  const planner = [plan({ code: each(['r1']) }), other('{}'), other('{ check: (row) => exists(`Saved ${row}b`) }')];
  const run = await entering({ planner, verifier: [verdict('failed')] });
  expect(run.told[2]).toContain('Give each() a check');
  expect(run.stored).toEqual(['r1', 'r1b']);
});

test('twins are two items', async () => {
  expect((await entering({ script: each(['r1', 'r1'], '{}') })).stored).toEqual(['r1', 'r1']);
});

test('the inner items of one outer item are not taken for those of another', async () => {
  const code = (guard: string) =>
    `each(['a', 'b'], (outer) => { ${guard} each([1, 2], (inner) => (${BODY})(outer + inner)) })`;
  const run = await entering({
    planner: [plan({ code: code("if (outer === 'b') null.x;") }), patch({ code: code('') })],
  });
  expect(run.stored).toEqual(['a1', 'a2', 'b1', 'b2']);
});

test("an item's check cannot send input", async () => {
  const run = await entering({ script: each(ROWS, "{ check: () => click('Add') }") });
  expect(run).toMatchObject({ received: [], summary: expect.stringContaining('A check can only look') });
});
