import { watch } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { type Desktop, startDesktop } from '../support/desktop';
import { call, type Script, startModelServer } from '../support/model-server';
import { modelEnv, oscar, plan, startOscar, verdict } from '../support/oscar';
import { openRegister } from '../support/routine-register';

let desktop: Desktop;
beforeEach(async () => void (desktop = await startDesktop()));
afterEach(() => desktop.stop());

async function envWith(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return { server, env: { ...desktop.env, ...modelEnv(server) } };
}

const entering = (name: string) =>
  `type(${name}, { into: { role: 'textbox', name: 'Name' }, replace: true }); click({ role: 'button', name: 'Save' });`;
const enter = (name: string) => ({
  goal: `Enter ${name}`,
  done_when: `${name} is saved`,
  code: entering(`'${name}'`),
  check: `exists({ name: 'Saved ${name}' })`,
});
const confirm = (...ids: number[]) => call('act', { subtasks: ids.map((id) => ({ id })) });
const ids = async () => (await oscar(desktop.env, ['runs'])).stdout.match(/^\S+/gm)!;

test('a run that is killed twice as the form stores a record enters each record once', async () => {
  const register = await openRegister(desktop);
  await writeFile(path.join(desktop.home, 'names.txt'), 'Cy\nDi\nEd\nFlo');
  const rest = {
    goal: 'Enter the list',
    done_when: 'The last is saved',
    code: `each(files.read(recall('list')).split('\\n'), (one) => { ${entering('one')} },
      { check: (one) => exists({ name: 'Saved ' + one }) })`,
    check: "exists({ name: 'Saved Flo' })",
  };
  const ann = { ...enter('Ann'), code: `remember('list', 'names' + '.txt'); ${enter('Ann').code}` };
  const { server, env } = await envWith([
    plan(ann, enter('Bob'), rest),
    confirm(3),
    confirm(3),
    verdict('passed', 'All are saved.'),
  ]);
  const killedAt = async (records: number, args: string[]) => {
    const { child, ended } = startOscar(env, args);
    const watcher = watch(register.file, () => register.records().length >= records && child.kill('SIGKILL'));
    expect(await ended.finally(() => watcher.close())).toMatchObject({ status: null });
  };

  await killedAt(2, ['run', 'Enter Ann, Bob and the attached list', '--attach', 'names.txt', '--mode', 'auto']);
  await killedAt(4, ['resume']);
  const last = await oscar(env, ['resume']);

  expect(last.status, last.stderr).toBe(0);
  expect(last.stderr).toMatch(/in auto mode[^]*2\. Enter Bob \(done\)/);
  expect(register.records().map(([name]) => name)).toEqual(['Ann', 'Bob', 'Cy', 'Di', 'Ed', 'Flo']);
  expect(server.requests).toHaveLength(4);
  expect(server.requests[3]!.allText).toMatch(/type "Ann"[^]*Expected: Bob is saved[^]*The screen before the work/);

  const [third, second, first] = await ids();
  for (const [args, words] of [
    [['resume'], `Run ${third} succeeded`],
    [['resume', first!], `resumed already, as ${second}`],
    [['routines', 'save', third!], 'cut off in the middle of a script'],
  ] as const)
    expect(await oscar(env, [...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
});

test('a run that spent its steps is resumed, and saved as one whole routine', async () => {
  const register = await openRegister(desktop);
  const { env } = await envWith([plan(enter('Ann'), enter('Bob')), confirm(2), verdict('passed', 'Both are saved.')]);
  const first = await oscar(env, ['run', 'Enter the two', '--max-steps', '2']);
  expect(first).toMatchObject({ status: 1, stderr: expect.stringContaining('oscar resume 2') });
  expect(await oscar(env, ['resume', '--device', 'virtual'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('worked on desktop'),
  });
  expect(await oscar(env, ['resume'])).toMatchObject({ status: 0, stdout: 'Both are saved.\n' });

  expect(await oscar(env, ['routines', 'save', (await ids())[0]!])).toMatchObject({ status: 0 });
  expect(await oscar(desktop.env, ['replay', 'Enter the two'])).toMatchObject({ status: 0 });
  expect(register.records().map(([name]) => name)).toEqual(['Ann', 'Bob', 'Ann', 'Bob']);
});

test('a run that goes on in another process is refused, and so is a script', async () => {
  let release = () => {};
  let asked = () => {};
  const reached = new Promise<void>((resolve) => (asked = resolve));
  const { env } = await envWith(async () => {
    asked();
    await new Promise<void>((resolve) => (release = resolve));
    return call('infeasible', { reason: 'No.' });
  });
  const running = startOscar(env, ['run', 'Wait']);
  await reached;
  expect(await oscar(env, ['resume'])).toMatchObject({ status: 2, stderr: expect.stringContaining('still going on') });
  release();
  await running.ended;

  await oscar(env, ['exec', '-'], "throw new Error('no')");
  const { status, stderr } = await oscar(env, ['resume']);
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`was a script[^]*latest that can be resumed is ${(await ids())[1]}`));
});
