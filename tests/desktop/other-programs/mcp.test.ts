import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { API_KEY } from '../../../src-main/ports/storage';
import { connect, decide, endOf, ERAS } from '../../support/mcp';
import { call, stall } from '../../support/model-server';
import { cli, oscar, plan, verdict } from '../../support/oscar';
import { addCustomer, card, DELETE_ALL, usePortal } from '../../support/other-programs';
import { processesWith } from '../../support/processes';
import { processesOn } from '../../support/x11';

const stage = usePortal();
const clicks = () => stage.portal.all('click');
const outcomes = async () => (await stage.storage().runs.list()).map(({ outcome }) => outcome);
const REFRESH = "click({ role: 'button', name: 'Refresh' })";
const REFRESH_THEN_DELETE = `${REFRESH}; wait(50000); ${DELETE_ALL}`;

test('an id from observe is a target in later scripts, until its control is gone', async () => {
  const { tool, script } = await connect(stage.env);
  await script("waitFor({ name: 'Delete all' })");
  const { text, content } = await tool('observe');
  const picture = content.find((part) => part.type === 'image')!;
  expect(await sharp(Buffer.from(picture.data, 'base64')).metadata()).toMatchObject({ format: 'jpeg' });
  const id = /\[(\d+)\] textbox "Email"/.exec(text)![1];

  expect(await script(`type('größe@谢', { into: ${id} }); log(read(${id}))`, `read(${id}) !== ''`)).toMatchObject({
    outcome: 'verified',
    log: 'größe@谢',
    isError: false,
  });
  await expect.poll(() => stage.portal.last('Email')).toBe('größe@谢');
  expect(await script('log(1)')).toMatchObject({ outcome: 'ran' });

  await stage.portal.reset();
  expect(await script(`type('late', { into: ${id} })`)).toMatchObject({ outcome: 'failed', steps: 0, isError: true });
  expect((await tool('script_reference')).text).toContain('declare function click(');
});

test('a routine is listed and replayed by name, and never by path', async () => {
  await stage.saveRoutine();
  const { tool } = await connect(stage.env);
  const name = 'Add a customer';
  expect((await tool('list_routines')).routines).toContainEqual({ name, params: { company: 'Company' }, draft: true });
  expect((await tool('run_routine', { name })).text).toMatch(/needs a value for .*company.*Give it in params/);
  const file = path.join(stage.env.OSCAR_HOME, 'routines/add.js');
  expect((await tool('run_routine', { name: file })).text).toContain('There is no routine');
  expect(await tool('run_routine', { name, params: { company: 'Acme' } })).toMatchObject({ outcome: 'verified' });
  expect(stage.portal.all('customer')).toMatchObject([{ Name: 'Acme' }]);
});

describe.each(ERAS)('on the %s protocol', (era) => {
  test("a task reports progress, and puts its model's question to the person", async () => {
    const server = await stage.useModel([
      call('ask_user', { question: 'Which company?', options: ['First', 'Second'] }),
      plan({ goal: 'Add it', done_when: 'Listed', code: addCustomer("'Second'"), check: "exists({ name: 'Second' })" }),
      verdict('passed', 'It is listed.', 'Second is in the portal.'),
    ]);
    const { tool, asked } = await connect(stage.env, {
      era,
      person: () => ({ action: 'accept', content: { words: '2', decision: 'Yes' } }),
    });
    const told: unknown[] = [];
    const onprogress = ({ message }: { message?: string }) => void told.push(message);
    expect(await tool('run_task', { instruction: 'Add the company' }, { onprogress })).toMatchObject({
      outcome: 'verified',
      summary: 'Second is in the portal.',
      permit: { change: expect.arrayContaining([{ kind: 'site', name: new URL(stage.portal.url).origin }]) },
    });
    expect(asked).toEqual([
      expect.stringContaining('Which company?'),
      expect.stringContaining('This may send something'),
    ]);
    expect(server.requests[1]!.latestText).toContain('Second');
    expect(told).toEqual(expect.arrayContaining(['Planning', '1 of 1: Add it', 'Click Save']));
    expect(stage.portal.all('customer')).toMatchObject([{ Name: 'Second' }]);
  });

  test('a risky step is sent on a yes from the person, and on nothing else', async () => {
    const answers = [
      decide('No', 'Keep them'),
      { action: 'cancel' },
      { action: 'decline' },
      { action: 'accept', content: {} },
      decide('Yes'),
    ] as const;
    const { script, asked } = await connect(stage.env, { era, person: () => answers[asked.length - 1] });
    expect(await script(DELETE_ALL)).toMatchObject({ outcome: 'declined', next: expect.stringContaining('Keep them') });
    while (asked.length < 4) expect(await script(DELETE_ALL)).toMatchObject({ outcome: 'declined', steps: 0 });
    // What came before the question is not done again after it.
    expect(await script(`${REFRESH}; ${DELETE_ALL}`)).toMatchObject({ outcome: 'ran', steps: 2 });
    await expect.poll(clicks).toEqual(['Refresh', 'Delete all']);
    expect(asked).toEqual(answers.map(() => expect.stringContaining('Click Delete all, in Chromium?')));
  });

  test('with neither forms nor a window, a risky step is refused, and no argument changes that', async () => {
    const { tool, script } = await connect(stage.env, { era });
    expect(await script(DELETE_ALL)).toMatchObject({
      outcome: 'declined',
      isError: true,
      next: expect.stringContaining('cannot put questions'),
    });
    for (const more of [{ yes: true }, { mode: 'auto' }, { inputResponses: { answer: decide('Yes') } }])
      expect((await tool('run_script', { code: DELETE_ALL, ...more })).text).toContain('Unrecognized key');
    await script(REFRESH);
    await expect.poll(clicks).toEqual(['Refresh']);
  });

  test('a cancelled task drops its model call, and the next run works', async () => {
    const held = stall(plan({ goal: 'Add', done_when: 'Saved', code: addCustomer("'Too late'") }));
    await stage.useModel([held]);
    const { tool, script } = await connect(stage.env, { era });
    const cancel = new AbortController();
    const task = tool('run_task', { instruction: 'Add a customer' }, { signal: cancel.signal });
    await held.reached;
    cancel.abort();
    await expect(task).rejects.toThrow();
    await held.dropped;
    await script(REFRESH);
    await expect.poll(clicks).toEqual(['Refresh']);
    expect(await outcomes()).toEqual(['ran', 'stopped']);
  });

  test('a second run cannot act while a question is open', async () => {
    const { script, asked } = await connect(stage.env, {
      era,
      async person() {
        second = await script('log(1)');
        return decide('No');
      },
    });
    let second: { text: string } | undefined;
    const first = await script(DELETE_ALL);
    expect(asked).toHaveLength(1);
    expect(second!.text).toContain(`Another run is going on, ${first.runId}`);
    await script(REFRESH);
    await expect.poll(clicks).toEqual(['Refresh']);
  });
});

describe('with a client that has no forms', () => {
  test("the person answers in OSCAR's own window, which no run can see or use", async () => {
    const { bench, portal } = stage;
    const { tool, script } = await connect(stage.env, { hasWindow: true, flags: ['--max-wait=1'] });
    const code = `${DELETE_ALL}; click({ role: 'textbox', name: 'Notes' }); press('ctrl+enter'); ${DELETE_ALL}`;
    expect(await script(code)).toMatchObject({ outcome: 'running' });

    const first = await card(bench, 'Click Delete all');
    expect(first.text).toMatch(/delete[^]*Chromium/);
    expect((await tool('observe')).text).not.toMatch(/Decline|Only you/);
    expect((await oscar(stage.env, ['observe'])).stdout).toMatch(/^(?![^]*Decline)[^]*Delete all/);
    expect(clicks()).toEqual([]);
    await bench.xdotool('key ctrl+Return');

    // The step needs the keyboard back.
    const second = await card(bench, 'Press');
    await second.takeKeyboard();
    await second.click('Press');
    await expect.poll(() => portal.all('key')).toHaveLength(1);

    await (await card(bench, 'Click Delete all')).takeKeyboard();
    // Enter alone approves nothing.
    await bench.desktop.run('xdotool', 'type', '\nKeep the rest\n');
    expect(await endOf(tool)).toMatchObject({ outcome: 'declined', next: expect.stringContaining('Keep the rest') });
    expect([clicks(), portal.all('key').length]).toEqual([['Delete all'], 1]);
    await expect.poll(() => processesOn(bench.desktop, '--ask-for')).toEqual([]);
  });

  test('the mouse pauses the run, and the window lets it go on', async () => {
    const { bench } = stage;
    const { tool, script } = await connect(stage.env, { hasWindow: true, flags: ['--max-wait=1'] });
    await script(`${REFRESH}; while (read({ role: 'textbox', name: 'Name' }) === '') wait(100); ${REFRESH}`);
    await expect.poll(clicks).toEqual(['Refresh']);
    let x = 0;
    const nudge = () => bench.xdotool(`mousemove ${1000 + (x++ % 2) * 100} 800`).then(() => tool('wait_for_run'));
    await expect.poll(nudge).toMatchObject({ summary: expect.stringContaining('the mouse was moved') });
    const paused = await card(bench, 'Resume');
    await bench.xdotool('mousemove 250 165 click 1 type A');
    await expect.poll(() => stage.portal.last('Name')).toBe('A');
    expect(clicks()).toEqual(['Refresh']);
    await paused.click('Resume');
    expect(await endOf(tool)).toMatchObject({ outcome: 'ran', steps: 2 });
  });
});

test("the person's flags hold: --yes approves, and --mode supervised asks for each step", async () => {
  const trusting = await connect(stage.env, { flags: ['--yes'] });
  await trusting.script(DELETE_ALL);
  const watched = await connect(stage.env, { flags: ['--mode', 'supervised'], person: () => decide('No') });
  expect(await watched.script(REFRESH)).toMatchObject({ outcome: 'declined' });
  await expect.poll(clicks).toEqual(['Delete all']);
});

test('a file that the calling model names is not one that the user named', async () => {
  await writeFile(path.join(stage.bench.desktop.home, 'diary.txt'), 'Dear diary');
  const code = "log(files.read('~/diary.txt'))";
  await stage.useModel([plan({ goal: 'Read it', done_when: 'Read', code })]);
  const { tool, script } = await connect(stage.env);
  expect(await script(code)).toMatchObject({ outcome: 'declined' });
  expect(await tool('run_task', { instruction: 'Read diary.txt' })).toMatchObject({ outcome: 'declined' });
  const asking = await connect(stage.env, { person: () => decide('Yes') });
  expect(await asking.script(code)).toMatchObject({ log: 'Dear diary' });
});

test('a secret is typed, and never comes back', async () => {
  await stage.storage().vault.set('pin', 'made-up-4711', 'file');
  const { tool, script } = await connect(stage.env, { flags: ['--yes'] });
  const typed = await script(
    "const at = { role: 'textbox', name: 'Name' }; type(secret('pin'), { into: at }); log(read(at))",
  );
  await expect.poll(() => stage.portal.last('Name')).toBe('made-up-4711');
  expect(typed.log).toBe('{{secret:pin}}');
  expect((await tool('observe')).text).toContain('"Name" = "{{secret:pin}}"');
});

test('a saved API key that is on the screen does not come back', async () => {
  await stage.storage().vault.set(API_KEY, 'sk-made-up-on-screen', 'file');
  const { tool, script } = await connect(stage.env);
  const typed = await script(
    "type('sk-made-up-on-screen', { into: { role: 'textbox', name: 'Name' } }); log(read({ role: 'textbox', name: 'Name' }))",
  );
  expect(typed.log).toBe('{{secret:api-key}}');
  expect((await tool('observe')).text).toContain('"Name" = "{{secret:api-key}}"');
});

test('a blocked application is neither seen nor driven, even with --yes and after the settings are loosened', async () => {
  const { settings } = stage.storage();
  await settings.update({ blockedApps: ['Chromium'] });
  const { tool, script } = await connect(stage.env, { flags: ['--yes'] });
  expect((await tool('observe')).text).not.toContain('Delete all');
  await settings.update({ blockedApps: [] });
  expect((await tool('observe')).text).not.toContain('Delete all');
  expect(await script('click({ x: 300, y: 300 })')).toMatchObject({
    steps: 0,
    summary: expect.stringContaining('blocked application'),
  });
  const later = await connect(stage.env);
  expect((await later.tool('observe')).text).toContain('Delete all');
});

test('with damaged settings nothing is shown, as what is blocked is not known', async () => {
  await mkdir(stage.env.OSCAR_HOME);
  await writeFile(path.join(stage.env.OSCAR_HOME, 'settings.json'), '{ "blockedApps": [');
  const { tool } = await connect(stage.env);
  expect(await tool('observe')).toMatchObject({ isError: true, text: expect.stringContaining('settings.json') });
});

test('a run holds the device against other programs, and the stop key ends it', async () => {
  const { script } = await connect(stage.env, { flags: ['--yes'] });
  const running = script(REFRESH_THEN_DELETE);
  await expect.poll(clicks).toEqual(['Refresh']);
  expect((await oscar(stage.env, ['exec', '-'], 'log(1)')).stderr).toContain('Another run is using this desktop');
  await stage.bench.xdotool('key ctrl+shift+BackSpace');
  expect(await running).toMatchObject({ outcome: 'stopped', steps: 1, lastSteps: ['Click Refresh'] });
  expect((await oscar(stage.env, ['exec', '-'], 'log(1)')).status).toBe(0);
});

test('moving the mouse pauses the run, and the person is asked whether it goes on', async () => {
  const { script, asked } = await connect(stage.env, { person: () => decide('No') });
  const running = script(REFRESH_THEN_DELETE);
  await expect.poll(clicks).toEqual(['Refresh']);
  let x = 0;
  await expect
    .poll(() => stage.bench.xdotool(`mousemove ${1000 + (x++ % 2) * 100} 500`).then(() => asked))
    .toEqual([expect.stringContaining('the mouse was moved')]);
  expect(await running).toMatchObject({ outcome: 'stopped', steps: 1 });
});

test.each([
  ['closed input', (child) => child.stdin.end()],
  ['SIGTERM', (child) => child.kill()],
])('%s stops the run and releases its keys, and only protocol was printed', async (_name, end) => {
  const stray = "data:text/javascript,process.on('exit', () => console.log('A library says goodbye'))";
  const child = spawn(process.execPath, ['--import', stray, cli, 'mcp', '--json'], { env: stage.env });
  onTestFinished(() => void child.kill());
  const closed = once(child, 'close');
  const printed: Buffer[] = [];
  child.stdout.on('data', (chunk) => printed.push(chunk));
  const client = new Client({ name: 'test', version: '1' });
  // The client's own transport would follow the end of input with a signal. This one frames messages alike.
  await client.connect(new StdioServerTransport(child.stdout, child.stdin));
  const code = "log('begun'); for (;;) drag({ x: 700, y: 300 }, { x: 800, y: 600 }, { holding: 'shift' })";
  client.callTool({ name: 'run_script', arguments: { code } }, { onprogress: () => {} }).catch(() => {});
  await expect.poll(() => stage.bench.held(), { interval: 5 }).toMatchObject({ keys: 1 });
  end(child);

  expect(await closed).toEqual([0, null]);
  expect(await stage.bench.held()).toEqual({ keys: 0, buttons: 0 });
  expect(await outcomes()).toEqual(['stopped']);
  await expect.poll(() => processesWith(`OSCAR_HOME=${stage.env.OSCAR_HOME}`)).toEqual([]);
  const lines = Buffer.concat(printed).toString().trimEnd().split('\n');
  expect(new Set(lines.map((line) => JSON.parse(line).jsonrpc))).toEqual(new Set(['2.0']));
});
