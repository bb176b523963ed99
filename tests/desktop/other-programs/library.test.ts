import { execFile } from 'node:child_process';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import type { Approval } from '../../../resources/library';
import { createOscar } from '../../../src-main/hosts/library';
import { root } from '../../support/desktop';
import { call, stall } from '../../support/model-server';
import { plan, verdict } from '../../support/oscar';
import { addCustomer, DELETE_ALL, usePortal } from '../../support/other-programs';

const run = promisify(execFile);
const stage = usePortal();

function open() {
  const oscar = createOscar({ env: stage.env });
  onTestFinished(() => oscar.close());
  return oscar;
}

/** A project that has the package, as `npm install` of a folder leaves it. */
async function project() {
  const cwd = `${stage.env.OSCAR_HOME}-project`;
  await mkdir(path.join(cwd, 'node_modules'), { recursive: true });
  await symlink(root, path.join(cwd, 'node_modules/oscar'));
  return { cwd, env: stage.env };
}

test('the documented example has the right types, does its job and ends by itself', async () => {
  const code = addCustomer("'Acme Ltd'");
  await stage.useModel([
    plan({ goal: 'Add it', done_when: 'Listed', code, check: "exists({ name: 'Acme Ltd' })" }),
    verdict('passed', 'It is listed.', 'Acme Ltd is a customer.'),
  ]);
  const where = await project();
  const doc = await readFile(path.join(root, 'docs/other-programs.md'), 'utf8');
  await writeFile(path.join(where.cwd, 'example.mjs'), /## The library[^]*?```js\n([^]*?)```/.exec(doc)![1]);
  const strictly = '--noEmit --strict --allowJs --checkJs --module nodenext --target es2022'.split(' ');
  await run(path.join(root, 'node_modules/.bin/tsc'), [...strictly, 'example.mjs'], where);
  await open().runScript("waitFor({ role: 'textbox', name: 'Notes' })");

  const { stdout, stderr } = await run(process.execPath, ['example.mjs'], where);
  expect(stdout).toBe('verified Acme Ltd is a customer.\n');
  expect(stderr).toContain('Click Save');
  expect(stage.portal.last('Notes')).toBe('Call back on Monday');
  expect(stage.portal.all('customer')).toMatchObject([{ Name: 'Acme Ltd', City: 'Oslo' }]);
});

test("its workers do not take over the program's own flags", async () => {
  const code = `import { createOscar } from 'oscar';
    const oscar = createOscar();
    console.log((await oscar.observe()).image.length > 0, (await oscar.runScript('log(6 * 7)')).log[0]);
    await oscar.close();`;
  const { stdout } = await run(process.execPath, ['--input-type=module', '--eval', code], await project());
  expect(stdout).toBe('true 42\n');
});

test('only true approves a risky step', async () => {
  const oscar = open();
  expect(await oscar.runScript(DELETE_ALL)).toMatchObject({ outcome: 'declined', next: 'Give an approve callback.' });
  expect(await oscar.runScript(DELETE_ALL, { approve: () => 'no' as never })).toMatchObject({ outcome: 'declined' });
  await expect(oscar.runScript(DELETE_ALL, { approve: () => Promise.reject(new Error('Mine')) })).rejects.toThrow(
    'Mine',
  );
  const asked: Approval[] = [];
  expect(await oscar.runScript(DELETE_ALL, { approve: (one) => asked.push(one) > 0 })).toMatchObject({ ok: true });
  expect(asked).toMatchObject([{ kind: 'step', risk: 'delete', text: expect.stringContaining('Delete all') }]);
  await expect.poll(() => stage.portal.all('click')).toEqual(['Delete all']);
});

test('approve hears which places a step adds to the permit, and the result has them', async () => {
  const place = { kind: 'site', name: new URL(stage.portal.url).origin };
  const code = "type('Zed', { into: { role: 'textbox', name: 'Name' } })";
  await stage.useModel([plan({ goal: 'Type it', done_when: 'Typed', code }), verdict('passed', 'It is there.')], {
    permit: { read: [place.name] },
  });
  const asked: Approval[] = [];
  const result = await open().runTask('Enter a name', { approve: (one) => asked.push(one) > 0 });
  expect(asked).toMatchObject([{ risk: 'outside', widens: [{ access: 'change', place }] }]);
  expect(result).toMatchObject({ outcome: 'verified', permit: { read: [], change: [place] } });
  expect(stage.portal.last('Name')).toBe('Zed');
});

test('a callback that always agrees lifts no limit, and vouches for no result', async () => {
  await stage.useModel([call('finish'), verdict('unknown', 'The screen does not say.')]);
  const oscar = open();
  const approve = () => true;
  expect(await oscar.runScript(addCustomer("'A'"), { approve, maxSteps: 1 })).toMatchObject({ ok: false, steps: 1 });
  expect(await oscar.runTask('Make sure of it', { approve })).toMatchObject({ ok: false, outcome: 'unverified' });
});

test('a routine is listed and replayed', async () => {
  await stage.saveRoutine();
  const oscar = open();
  expect(await oscar.listRoutines()).toContainEqual(expect.objectContaining({ name: 'Add a customer' }));
  expect(await oscar.runRoutine('Add a customer', { params: { company: 'Zed' } })).toMatchObject({ done: ['Add it'] });
  expect(stage.portal.all('customer')).toMatchObject([{ Name: 'Zed' }]);
});

test.each(['the signal', 'close'])('%s stops a run, and a second one meanwhile is refused', async (how) => {
  const held = stall(call('finish'));
  await stage.useModel([held]);
  const oscar = open();
  const stop = new AbortController();
  const running = oscar.runTask('Anything', { signal: stop.signal });
  await held.reached;
  await expect(oscar.runScript('log(1)')).rejects.toMatchObject({ code: 'busy' });
  if (how === 'close') await oscar.close();
  else stop.abort();
  expect(await running).toMatchObject({ ok: false, outcome: 'stopped' });
});

test('what cannot begin rejects with a code', async () => {
  const oscar = open();
  await expect(oscar.runTask('Anything')).rejects.toMatchObject({ code: 'no-key' });
  await expect(oscar.runScript('log(1)', { mod: 'supervised' } as never)).rejects.toMatchObject({
    code: 'bad-arguments',
    message: expect.stringContaining('"mod"'),
  });
  await expect(oscar.runScript(' '.repeat(2_000_000))).rejects.toMatchObject({ code: 'bad-arguments' });
  await oscar.close();
  await expect(oscar.observe()).rejects.toMatchObject({ code: 'closed' });
});
