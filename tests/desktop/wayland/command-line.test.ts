import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startDesktop } from '../../support/desktop';
import { type Gnome, startGnome } from '../../support/gnome';
import { oscarHome, personAt } from '../../support/gnome-person';
import { startModelServer } from '../../support/model-server';
import { oscar, plan, runTask, startOscar, verdict } from '../../support/oscar';

let gnome: Gnome;
let person: ReturnType<typeof personAt>;
const token = () => path.join(oscarHome(gnome), 'wayland.json');
const exec = (script: string) => oscar(gnome.env, ['exec', '-'], script);
const switchExtension = (verb: 'enable' | 'disable') =>
  gnome.inShell(`Main.extensionManager.${verb}Extension('oscar@oscar.local');`);
const doctor = async (env = gnome.env) => (await oscar(env, ['doctor'])).stdout;

async function waitingRun() {
  const run = startOscar(gnome.env, ['exec', '-'], "log('begun'); for (;;) { hover({ x: 9, y: 99 }); wait(500); }");
  await person.answer('share');
  await expect.poll(() => run.output.stdout, { timeout: 60_000 }).toContain('begun');
  return run;
}

beforeAll(async () => {
  gnome = await startGnome();
  gnome.env.OSCAR_HOME = oscarHome(gnome);
  person = personAt(gnome);
});
afterAll(() => gnome?.stop());
beforeEach(() => rmSync(token(), { force: true }));

test('a whole run: a note is written in Mousepad, saved through its menu, and verified', async () => {
  const [note, file] = ['a_b+c@x.io "<{|}>" Größe 谢谢 😀\nsecond line', path.join(gnome.home, 'note.txt')];
  const server = await startModelServer([
    plan({
      goal: 'Write and save the note',
      done_when: 'note.txt holds it',
      code: `launch('Mousepad');
        type(${JSON.stringify(note)}, { into: { role: 'textbox' } });
        menu('File', 'Save As');
        type(${JSON.stringify(file)}, { into: { role: 'textbox', name: 'Name' }, replace: true });
        click({ role: 'button', name: 'Save' });`,
      check: "files.read('note.txt').includes('谢谢')",
    }),
    verdict('passed', 'note.txt holds the note.'),
  ]);
  onTestFinished(() => server.close());
  const [run] = await Promise.all([runTask(gnome, server, 'Save my note as note.txt'), person.answer('share')]);
  expect(run.ending.outcome, run.story + run.ending.summary).toBe('verified');
  expect(readFileSync(file, 'utf8')).toBe(note);

  // The portal offers a token from GNOME 45 on. With it, nobody is asked again.
  expect(existsSync(token())).toBe(gnome.major >= 45);
  if (existsSync(token())) expect(await exec("press('end')")).toMatchObject({ status: 0 });
});

test.each([
  ['cancel', 'You did not let OSCAR see and use the screen.'],
  ['look', 'You let OSCAR see the screen, but not use it.'],
] as const)('nothing runs when the person answers %s', async (choice, message) => {
  const [ended] = await Promise.all([exec("log('begun')"), person.answer(choice)]);
  expect(ended).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(existsSync(token())).toBe(false);
});

test('the stop key ends a run', async () => {
  const run = await waitingRun();
  await person.press('ctrl+shift+BackSpace');
  expect(await run.ended).toMatchObject({ status: 130 });
});

test('ending the sharing ends the run, and the consent is forgotten', async () => {
  const run = await waitingRun();
  await person.stopSharing();
  expect(await run.ended).toMatchObject({ status: 3, stderr: expect.stringContaining('Screen sharing was stopped') });
  expect(existsSync(token())).toBe(false);
});

test('the self-test passes', async () => {
  const env = { ...gnome.env, ELECTRON_OVERRIDE_DIST_PATH: process.env.ELECTRON_OVERRIDE_DIST_PATH ?? '' };
  const [{ stdout }] = await Promise.all([oscar(env, ['doctor', '--self-test']), person.answer('share')]);
  expect(stdout.match(/✓ Self-test/g), stdout).toHaveLength(4);
});

test('without a stop key only a supervised run starts', async () => {
  const action = await gnome.inShell(`return global.display.grab_accelerator('<Control><Shift>BackSpace', 0);`);
  onTestFinished(() => gnome.inShell(`global.display.ungrab_accelerator(${JSON.stringify(action)});`));
  expect(await exec("log('begun')")).toMatchObject({ status: 2, stderr: expect.stringContaining('only supervised') });
});

test('doctor says how to get the extension, and doing so mends it', async () => {
  expect(await doctor()).toContain("GNOME on Wayland with OSCAR's extension, 1280x800.");
  await switchExtension('disable');
  await expect.poll(() => exec('1')).toMatchObject({ status: 2, stderr: expect.stringContaining('Shell extension') });
  await gnome.run('sh', '-c', /log out and in again: (.*)/.exec(await doctor())![1]);
  await expect.poll(doctor).toContain("with OSCAR's extension");
});

test('a shell that dies ends the run with a device error', async () => {
  const run = await waitingRun();
  gnome.shell.kill('SIGKILL');
  expect(await run.ended).toMatchObject({ status: 3, stderr: expect.stringMatching(/is gone|has ended|was stopped/) });
});

test('on another compositor doctor says what is missing', async () => {
  const other = await startDesktop();
  onTestFinished(() => other.stop());
  const report = await doctor({ ...other.env, XDG_SESSION_TYPE: 'wayland', XDG_CURRENT_DESKTOP: 'sway' });
  expect(report).toContain('This Wayland desktop (sway) has no GNOME Shell');
  expect(report).toContain('✗ Stop key');
});
