import { readFile, stat, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { button } from '../../support/fake-device';
import { ADD, library, shop } from './shop';

const acme = { name: 'add a CUSTOMER', params: { company: 'Acme' } };
const routine = (body: string) => `routine({ version: 1, name: 'R', params: { a: 'A' } });\n${body}`;

test('a routine goes through the machine with no model, and is then no draft until it is edited', async () => {
  const { routines, add, replay } = await library();
  const file = await add();
  const { desktop, records } = shop();
  expect(await routines.read(file)).toMatchObject({ draft: true, params: { company: 'Company name' } });

  const run = await replay(desktop, acme, { planner: [] });
  expect(run).toMatchObject({ outcome: 'verified', done: ['Fill in and save the form'] });
  expect(run.states.join(' ')).toBe('Init Observe Plan Execute Verify Verify Success Reset Init');
  expect(run.model.asked).toEqual([]);
  expect(run.all('step.started').map(({ step }) => step.line)).toEqual([1, 2]);
  expect(records).toEqual(['Acme']);

  expect(await routines.change(file, { name: "Ada's form" })).toMatchObject({ name: "Ada's form", draft: false });
  await writeFile(file, ADD.replace("'Save'", "'OK'"));
  expect(await routines.read(file)).toMatchObject({ draft: true });
});

test('a value stays text, whatever it looks like', async () => {
  const { add, replay } = await library();
  await add();
  const { desktop, records } = shop();
  const company = "'); click('Dead'); //`${1}` \\ $& {{secret:pin}}";
  await replay(desktop, { ...acme, params: { company } }, { secrets: { pin: 'hunter2' } });
  expect(records).toEqual([company]);
});

test('its risky steps, and a subtask that says it is risky, pass the gate', async () => {
  const { add, replay } = await library();
  const { desktop, widgets } = shop();
  widgets.push(button('Delete'));
  const name = await add(
    routine(`subtask('One', () => click('Dead'), undefined, { risky: 'It bites.' });
subtask('Two', () => click('Delete'));`),
  );
  const run = await replay(
    desktop,
    { name, params: { a: '' } },
    { answers: [{ kind: 'approve' }, { kind: 'decline' }] },
  );
  expect(run.requests).toMatchObject([{ risk: { because: 'It bites.' } }, { risk: { kind: 'delete' } }]);
  expect(run).toMatchObject({ outcome: 'declined', received: ['click Dead'] });
});

test('subtasks share the declarations of the file, and a check gets the value of before', async () => {
  const { add, replay } = await library();
  const { desktop, records } = shop();
  const name = await add(
    routine(`subtask(\`Add \${params.a}\`, enter, (old) => status() !== old, { before: status });
const NAME = { role: 'textbox', name: 'Name' };
function enter() { type(params.a, { into: NAME }); click('Save'); }
function status() { return find({ role: 'text' }).name; }`),
  );
  expect(await replay(desktop, { name, params: { A: 'x' } })).toMatchObject({ outcome: 'verified', done: ['Add x'] });
  expect(await replay(desktop, { name, params: { a: 'x' } })).toMatchObject({ outcome: 'script-failed' });
  expect(records).toEqual(['x', 'x']);
});

test('without a last check it only ran, and with one that breaks it is unverified', async () => {
  const { add, replay } = await library();
  const params = { a: '' };
  const unchecked = await add(routine("subtask('One', () => click('Dead'));"));
  expect(await replay(shop().desktop, { name: unchecked, params })).toMatchObject({ outcome: 'ran' });
  const broken = await add(routine("subtask('One', () => click('Dead'),\n() => find('Dead').no.such);"));
  expect(await replay(shop().desktop, { name: broken, params }, { planner: [] })).toMatchObject({
    outcome: 'unverified',
    summary: expect.stringMatching(/Subtask 1 of 1, “One”, could not be verified.*Line 3: TypeError/),
  });
});

test('an error names the subtask and the line of the file, also within a function of the file', async () => {
  const { add, replay } = await library();
  const name = await add(
    routine(
      `function help() {\n  throw new Error('No.');\n}\nsubtask('One', () => {});\nsubtask('Two', () => {\n  help();\n});`,
    ),
  );
  const run = await replay(shop().desktop, { name, params: { a: '' } }, { planner: [] });
  expect(run.summary).toBe('Subtask 2 of 2, “Two”, failed. Line 3: No.');
  expect(run.model.asked).toEqual([]);
});

test.each([
  ["routine({ version: 2, name: 'R' });\nstep!!", /newer OSCAR \(format 2; this one reads up to 1\)/],
  ["routine({ name: 'R' });", /Line 1: routine\(\) needs version: 1/],
  ["click('Save');", /does not call routine/],
  [routine(''), /no subtask/],
  [routine("subtask('A', () => {\n  clik('x');\n});"), /Line 3: clik is not defined/],
  [routine("subtask('A', () => {\n  click('x';\n});"), /Syntax error.* in line 3/],
  [routine("subtask('A', () => {},\n  () => click('x'));"), /Line 3: click\(\) is not allowed here/],
  [routine("subtask('A', () => {\n\n  type(params.b);\n});"), /Line 4: There is no parameter "b"/],
  [routine("launch('x');\nsubtask('A', () => {});"), /Line 2: This belongs in a subtask/],
  [routine("const w = launch('x');\nsubtask('A', () => {});"), /Line 2: launch\(\) belongs in a subtask/],
  [routine('subtask(process.exit(7), () => {});'), /Line 2: A goal is text/],
  [routine("const fs = require('fs');\nsubtask('A', () => {});"), /Line 2: require is not defined/],
  [routine("subtask('A', () => {}, undefined, { after: 1 });"), /Line 2: "after" means nothing here/],
  [routine(`subtask('A', () => ${'('.repeat(50_000)}1${')'.repeat(50_000)});`), /nested|Syntax error/],
])('a file that is wrong is listed, and refused before it runs: %#', async (source, message) => {
  const { routines, add } = await library();
  const name = await add(source);
  await expect(routines.prepare({ name })).rejects.toMatchObject({
    problem: { kind: 'setup', message: expect.stringMatching(message) },
  });
  expect((await routines.list())[0]?.problem?.message).toMatch(message);
});

test('missing and unknown parameters are named', async () => {
  const { routines, add } = await library();
  const name = await add();
  await expect(routines.prepare({ name })).rejects.toThrow('needs a value for company (Company name)');
  await expect(routines.prepare({ name, params: { firm: 'x' } })).rejects.toThrow('no parameter "firm"');
});

test('a secret that is not there is missed before anything is sent', async () => {
  const { routines, add } = await library();
  const order = { name: await add(routine("subtask('A', () => type(secret('shop')));")), params: { a: '' } };
  await expect(routines.prepare(order, ['bank'])).rejects.toThrow('needs the secret "shop"');
});

test('a file as Windows saves it is read, and keeps its line ends when renamed', async () => {
  const { routines, write } = await library();
  const windows = `\ufeff${ADD.replaceAll('\n', '\r\n')}`;
  const file = await write('mine.js', Buffer.from(windows, 'utf16le'));
  expect(await routines.change(file, { name: 'Größe' })).toMatchObject({ name: 'Größe' });
  expect(await readFile(file, 'utf8')).toBe(windows.slice(1).replace('Add a customer', 'Größe'));
  await expect(routines.delete(file)).rejects.toThrow("not in OSCAR's own folder");
});

test('names and hotkeys are not given twice, and the bundled routine cannot be changed', async () => {
  const { routines, add } = await library();
  const [first, second] = [await add(), await add(routine("subtask('A', () => {});"))];
  expect((await stat(first)).mode & 0o777).toBe(0o600);
  await routines.change(first, { hotkey: 'Alt+Ctrl+1' });
  await expect(routines.change(second, { hotkey: 'ctrl+alt+1' })).rejects.toThrow('replays “Add a customer” already');
  await expect(routines.change(second, { name: 'write a NOTE' })).rejects.toThrow('already');
  await expect(routines.delete('Write a note')).rejects.toThrow('comes with OSCAR');
  await routines.delete('R');
  expect(await routines.list()).toMatchObject([
    { name: 'Add a customer', hotkey: 'ctrl+alt+1' },
    { name: 'Write a note', draft: false, file: undefined },
  ]);
});
