import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Desktop, openChromium, startDesktop } from '../support/desktop';
import { call, httpError, type Script, stall, startModelServer, type Traits } from '../support/model-server';
import { modelEnv, oscar, patch, plan, runTask, startOscar, verdict } from '../support/oscar';
import { startPortal } from '../support/portal';
import { atTerminal } from '../support/terminal';

let desktop: Desktop;
let portal: Awaited<ReturnType<typeof startPortal>>;
const exec = (code: string | Buffer, ...flags: string[]) => oscar(desktop.env, ['exec', '-', ...flags], code);

beforeAll(async () => {
  desktop = await startDesktop();
  portal = await startPortal();
  openChromium(desktop, portal.url);
  expect(await exec("waitFor({ role: 'button', name: 'Save' }, { timeout: 90000 })")).toMatchObject({ status: 0 });
});
afterAll(async () => {
  portal.close();
  await desktop.stop();
});

async function model(script: Script, traits?: Traits) {
  const server = await startModelServer(script, traits);
  onTestFinished(() => server.close());
  return server;
}

const addCustomer = (name: string) => `
  type(${JSON.stringify(name)}, { into: { role: 'textbox', name: 'Name' }, replace: true });
  click({ role: 'button', name: 'Save' });
  waitFor({ name: ${JSON.stringify(`Saved ${name}`)} });`;
const names = () => portal.records.map(({ name }) => name);

test("a model sees no saved key that shows on the screen, and its scripts can use none, whichever server's it is", async () => {
  const [home, name, value] = [
    path.join(desktop.home, 'with-keys'),
    '@api-key:openai:https://models.example.com',
    'made-up-key-1234',
  ];
  await mkdir(home);
  await writeFile(path.join(home, 'secrets.json'), JSON.stringify({ secrets: [{ name, place: 'file', value }] }));
  const email = (text: string) => exec(`type('${text}', { into: { role: 'textbox', name: 'Email' }, replace: true })`);
  await email(value);
  onTestFinished(() => email('').then(() => {}));
  const code = `log(read({ role: 'textbox', name: 'Email' })); secret(${JSON.stringify(name)})`;
  const server = await model([
    plan({ goal: 'Look', done_when: 'Seen', code }),
    call('infeasible', { reason: 'No key.' }),
  ]);
  await oscar({ ...desktop.env, ...modelEnv(server), OSCAR_HOME: home }, ['run', 'Look', '--yes']);
  expect(JSON.stringify(server.requests)).not.toContain(value);
  expect(JSON.stringify(server.requests[0])).not.toContain('models.example.com');
  expect(JSON.stringify(server.requests[1])).toContain('There is no secret named');
});

describe('observe', () => {
  test('saves a raw file, which is a device to look at where there is no desktop', async () => {
    const home = path.join(desktop.home, 'with-secret');
    await mkdir(home);
    const secrets = [{ name: 'shop', place: 'file', value: 'open-sesame-42' }];
    await writeFile(path.join(home, 'secrets.json'), JSON.stringify({ secrets }));
    await exec("type('open-sesame-42', { into: { role: 'textbox', name: 'Email' }, replace: true })");
    onTestFinished(() => exec("type('', { into: { role: 'textbox', name: 'Email' }, replace: true })").then(() => {}));
    const live = await oscar({ ...desktop.env, OSCAR_HOME: home }, ['observe', '--raw', 'look.json']);
    expect(live.stderr).toMatch(/Saved look\.json .*\n- A picture.*\n- The controls .*\n +".*\(Chromium\)/);
    expect(await readFile(path.join(desktop.home, 'look.json'), 'utf8')).not.toContain('sesame');

    const elsewhere = (args: string[], code?: string) =>
      oscar({ HOME: desktop.home }, [...args, '--device', 'raw:look.json'], code);
    expect((await elsewhere(['observe'])).stdout).toBe(live.stdout);
    const looked = await elsewhere(
      ['exec', '-'],
      "log(read({ role: 'textbox', name: 'Email' })); log(exists('Refund')); click('Save')",
    );
    expect(looked).toMatchObject({
      stdout: '{{secret:shop}}\nfalse\n',
      stderr: expect.stringContaining('cannot click()'),
    });
  });

  test('gives elements whose bounds a click hits, and the picture', async () => {
    const { status, stdout } = await oscar(desktop.env, ['observe', '--json', '--image', 'screen.png']);
    const { elements, elapsedMs } = JSON.parse(stdout);
    const field = elements.find(({ role, name }) => role === 'textbox' && name === 'Email');
    expect(status).toBe(0);
    expect(elapsedMs).toBeGreaterThan(0);
    expect(new Set(elements.map(({ id }) => id)).size).toBe(elements.length);
    expect(await sharp(path.join(desktop.home, 'screen.png')).metadata()).toMatchObject({ format: 'png', width: 1456 });

    const { x, y } = field.bounds;
    const clicked = await exec(
      `click({ x: ${x + 3}, y: ${y + 3} }); log(find({ role: 'textbox', name: 'Email' }).states)`,
    );
    expect(clicked.stdout).toContain('focused');
  });
});

describe('exec', () => {
  test('prints only the log on standard output', async () => {
    const { status, stdout } = await exec(
      `${addCustomer('By script')} log('saved', { count: 1 }); await log(typeof process)`,
    );
    expect({ status, stdout }).toEqual({ status: 0, stdout: 'saved {"count":1}\nundefined\n' });
    expect(names()).toContain('By script');
  });

  test.each([
    ['UTF-8 with a byte order mark', Buffer.from('\ufefflog("Größe");\r\n')],
    ['UTF-16', Buffer.from('\ufefflog("Größe");\r\n', 'utf16le')],
  ])('reads a script saved as %s', async (_name, bytes) => {
    await writeFile(path.join(desktop.home, 'saved.js'), bytes);
    expect(await oscar(desktop.env, ['exec', 'saved.js'])).toMatchObject({ status: 0, stdout: 'Größe\n' });
  });

  test('a script that fails exits with 1 and names the line', async () => {
    const { status, stderr } = await exec("log(1);\nfind({ name: 'Nowhere' }, { timeout: 0 });");
    expect(status).toBe(1);
    expect(stderr).toContain('Line 2: Nothing fits {"name":"Nowhere"}');
  });

  test('with nobody to ask the answer is no, and --yes approves', async () => {
    const refused = await exec(addCustomer('Unapproved'), '--mode', 'supervised');
    expect(refused.status).toBe(1);
    expect(refused.stderr).toContain('--yes');
    expect((await exec(addCustomer('Approved'), '--mode', 'supervised', '--yes')).status).toBe(0);
    expect(names()).toContain('Approved');
    expect(names()).not.toContain('Unapproved');
  });

  test('--max-steps ends it before the step too many', async () => {
    const { status, stderr } = await exec(addCustomer('One step only'), '--max-steps', '1');
    expect(status).toBe(1);
    expect(stderr).toContain('limit of 1 step was reached. Raise it with --max-steps');
    expect(names()).not.toContain('One step only');
  });
});

describe('run', () => {
  test('small talk gets an answer and no input', async () => {
    const server = await model([call('answer', { text: 'Hello! What shall I do?' })]);
    const run = await runTask(desktop, server, 'hello');
    expect(run.ending).toMatchObject({ outcome: 'answered', summary: 'Hello! What shall I do?' });
    expect(run.of('step.started')).toEqual([]);
    expect(run.status).toBe(0);
  });

  test('at a terminal it shows progress, asks, and takes the answers', async () => {
    const subtask = {
      goal: 'Add the customer',
      done_when: 'It is saved',
      check: "exists({ name: 'Saved Second Ltd' })",
    };
    const server = await model([
      call('ask_user', { question: 'Which company?', options: ['First Ltd', 'Second Ltd'] }),
      plan({
        ...subtask,
        code: "type('x', { into: { role: 'textbox', name: 'Name' } }); throw new Error('Wrong way.')",
      }),
      patch('Replace the text instead.', { ...subtask, code: addCustomer('Second Ltd') }),
      verdict('passed', 'It is saved.', 'Second Ltd is in the portal.'),
    ]);
    const { status, screen } = await atTerminal(
      { ...desktop.env, ...modelEnv(server) },
      ['run', 'Add the company'],
      [
        ['your answer:', '2\r'],
        ['say what to do instead:', '\r'],
        ['say what to do instead:', 'y\r'],
        ['[s]kip, [n]o, or say what to do instead:', 'y\r'],
      ],
    );
    expect(screen).toMatch(
      /Which company\?[^]*Wrong way[^]*Change the plan\? \(attempt 2 of 4\)[^]*Done and verified[^]*Second Ltd is in the portal/,
    );
    expect(status).toBe(0);
    expect(server.requests[1]!.latestText).toContain('Second Ltd');
    expect(names()).toContain('Second Ltd');
  });

  test('the permit is printed with the progress, and a step outside it is one question', async () => {
    const site = new URL(portal.url).origin;
    const code = "type('Outside', { into: { role: 'textbox', name: 'Name' }, replace: true })";
    const typing = plan({ goal: 'Type it', done_when: 'Typed', code });
    const server = await model([typing, typing, verdict('passed', 'It is there.')], { permit: { read: [site] } });
    const env = { ...desktop.env, ...modelEnv(server) };
    const made = `May read: ${site}. May change: nothing.`;
    const unasked = await oscar(env, ['run', 'Enter a name']);
    expect(unasked).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(made) });
    expect(unasked.stderr).toMatch(new RegExp(`nobody to approve.*${site}`));

    // A wider approval is not on offer, so its letter is no answer.
    const choices = '[y]es, [s]kip, [n]o, or say what to do instead:';
    const { status, screen } = await atTerminal(
      env,
      ['run', 'Enter a name'],
      [
        [choices, 'a\r'],
        [choices, 'y\r'],
      ],
    );
    expect(screen).toContain(`This is outside the task. Let OSCAR change things on ${site}?`);
    expect(screen).toContain(`May change: ${site}.`);
    expect(status).toBe(0);
  });

  test('a step declined at the terminal is not sent, and control characters are shown, not obeyed', async () => {
    await writeFile(path.join(desktop.home, 'job.js'), `log('\\x1b[2J'); ${addCustomer('Declined')}`);
    const dialogue: [string, string][] = [
      ['instead:', 'y\r'],
      ['instead:', 'n\r'],
    ];
    const { status, screen } = await atTerminal(desktop.env, ['exec', 'job.js', '--mode', 'supervised'], dialogue);
    expect(screen).toContain('\\u001b[2J');
    expect(screen).toContain('Click Save, in Chromium?');
    expect(status).toBe(1);
    expect(names()).not.toContain('Declined');
  });

  test.each([
    ['Ctrl+C', (child) => child.kill('SIGINT')],
    ['the stop hotkey', () => desktop.run('xdotool', 'key', 'ctrl+shift+BackSpace')],
  ])('%s during a model call exits with 130', async (_name, stop) => {
    const held = stall(plan({ goal: 'Add', done_when: 'Saved', code: addCustomer('Too late') }));
    const server = await model([held]);
    const { child, ended } = startOscar({ ...desktop.env, ...modelEnv(server) }, ['run', 'Add a customer']);
    await held.reached;
    await stop(child);
    expect((await ended).status).toBe(130);
    await held.dropped;
  });

  test('an unknown verdict with nobody to ask exits with 4', async () => {
    const server = await model([call('finish'), verdict('unknown', 'The screen does not say.')]);
    expect(await runTask(desktop, server, 'Make sure that it is sent')).toMatchObject({
      status: 4,
      ending: { outcome: 'unverified' },
    });
  });

  test('a model that stays overloaded exits with 3', async () => {
    const server = await model(() => httpError(529, 'Overloaded', { 'retry-after': '0' }));
    const run = await runTask(desktop, server, 'Anything');
    expect(run).toMatchObject({ status: 3, ending: { outcome: 'error' } });
    expect(run.of('model.retrying').length).toBeGreaterThan(0);
  });
});

describe('what is missing is named, with its remedy', () => {
  const without = (name: string) => Object.fromEntries(Object.entries(desktop.env).filter(([key]) => key !== name));

  test('a wrong key', async () => {
    const server = await model([]);
    const { status, stderr } = await oscar({ ...desktop.env, ...modelEnv(server), OSCAR_API_KEY: 'sk-made-up-wrong' }, [
      'run',
      'hello',
    ]);
    expect(stderr).toMatch(/API key[^]*OSCAR_API_KEY/);
    expect(stderr).not.toContain('sk-made-up-wrong');
    expect(status).toBe(2);
  });

  test("no key, where the vendor's own variable must not go to another address", async () => {
    const server = await model([]);
    const env = { ...desktop.env, OSCAR_BASE_URL: server.url, ANTHROPIC_API_KEY: server.apiKey };
    const { status, stderr } = await oscar(env, ['run', 'hello']);
    expect(stderr).toMatch(/There is no API key[^]*OSCAR_API_KEY/);
    expect(status).toBe(2);
  });

  test.each([[['observe']], [['exec', '-']], [['run', 'hello']], [['doctor']]])('no display: %s', async (args) => {
    const { status, stdout, stderr } = await oscar(without('DISPLAY'), args);
    expect(stdout + stderr).toMatch(/no display[^]*DISPLAY/i);
    expect(status).toBe(2);
  });

  test.each([[['observe']], [['doctor']]])('no accessibility bus: %s', async (args) => {
    const env = { ...desktop.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${desktop.home}/no-bus` };
    const { status, stdout, stderr } = await oscar(env, args);
    expect(stdout + stderr).toMatch(/accessibility[^]*(at-spi2-core|dbus)/i);
    expect(status).toBe(2);
  });

  test.each([
    [['run'], 'missing required argument'],
    [['run', ' '], 'The instruction is empty'],
    [['run', 'x', '--mode', 'fast'], 'supervised, guarded, auto'],
    [['run', 'x', '--max-cost', 'lots'], 'above 0'],
    [['exec', 'missing.js'], 'cannot be read'],
    [['report', 'nothing'], 'nothing'],
    [['dance'], 'unknown command'],
  ])('wrong usage: %s', async (args, message) => {
    const { status, stderr } = await oscar(desktop.env, args);
    expect(stderr).toContain(message);
    expect(status).toBe(2);
  });

  test('and doctor passes where all is well', async () => {
    expect(await oscar(desktop.env, ['doctor'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('✓ Input'),
    });
  });
});

test('the example drives an editor with no model, and runs and report tell of it', async () => {
  const ran = await oscar(desktop.env, ['example']);
  expect(ran).toMatchObject({ status: 0, stderr: expect.stringContaining('running without a model') });
  const name = (await readdir(desktop.home)).find((file) => file.startsWith('oscar-example-'))!;
  expect(await readFile(path.join(desktop.home, name), 'utf8')).toContain('Größe, Привет, 你好, 😀');

  const listed = JSON.parse((await oscar(desktop.env, ['runs', '--json', 'write', 'NOTE'])).stdout);
  expect(listed).toMatchObject({ type: 'run', outcome: 'verified', calls: 0 });
  const { stdout: file } = await oscar(desktop.env, ['report', listed.id]);
  const html = await readFile(path.join(desktop.home, file.trim()), 'utf8');
  expect(html).toContain(name);
  expect(html).toContain('data:image/jpeg;base64,');
});
