import { execFile, execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { type Desktop, root } from './desktop';
import { startModelServer } from './model-server';
import { modelEnv, plan, verdict } from './oscar';

const run = promisify(execFile);
const NOT_IN_GIT = ['.git', 'node_modules', 'out', 'dist'].map((name) => path.join(root, name));
/** What npm and vitest add to the environment, and what would lead npm or git back to the checkout. */
const INHERITED = /^(npm_(?!config_)|npm_config_.*prefix$|INIT_CWD$|NODE_(ENV|PATH)$|VITEST|GIT_|ELECTRON_)/i;

export type Workshop = ReturnType<typeof openWorkshop>;

/** A folder outside the checkout, with a git repository of the sources as they are now and nothing built. */
export function openWorkshop() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'oscar-installing-')));
  const clone = path.join(folder, 'clone');
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    PATH: process.env
      .PATH!.split(':')
      .filter((entry) => !entry.includes('node_modules'))
      .join(':'),
    // npm looks for the machine's settings under its prefix.
    npm_config_globalconfig: execFileSync('npm', ['config', 'get', 'globalconfig'], { encoding: 'utf8' }).trim(),
    npm_config_prefix: path.join(folder, 'global'),
    npm_config_prefer_offline: 'true',
  };
  cpSync(root, clone, { recursive: true, filter: (source) => !NOT_IN_GIT.includes(source) });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: clone, env: { PATH: env.PATH } });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '--quiet', '-m', 'The sources');
  return {
    folder,
    clone,
    /** Where `npm install -g` puts things. */
    prefix: env.npm_config_prefix,
    npm: (cwd: string, args: string[], more: Record<string, string> = {}) =>
      run('npm', args, { cwd, env: { ...env, ...more }, maxBuffer: Infinity }),
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/** Has an installed command copy a line of a PDF into Mousepad, and looks at the file. */
export async function expectMainJob(desktop: Desktop, command: string) {
  const note = 'Größe 谢谢 a_b@x.io ';
  const file = path.join(desktop.home, 'note.txt');
  // Its Chinese is lost without the character maps.
  cpSync(path.join(root, 'tests/fixtures/documents/cjk.pdf'), path.join(desktop.home, 'invoice.pdf'));
  const code = `launch('Mousepad');
    type(${JSON.stringify(note)} + files.read('~/invoice.pdf').split('\\n')[1], { into: { role: 'textbox' } });
    menu('File', 'Save As');
    type(${JSON.stringify(file)}, { into: { role: 'textbox', name: 'Name' }, replace: true });
    click({ role: 'button', name: 'Save' });`;
  const server = await startModelServer([
    plan({ goal: 'Write the note', done_when: 'It is saved', code, check: "files.read('note.txt').includes('谢谢')" }),
    verdict('passed', 'note.txt holds the note.', 'Saved as note.txt.'),
  ]);
  onTestFinished(() => server.close());
  const env = { ...desktop.env, ...modelEnv(server) };
  const { stdout, stderr } = await run(command, ['run', 'Write note.txt from invoice.pdf'], { env, cwd: desktop.home });

  expect(stdout).toBe('Saved as note.txt.\n');
  expect(stderr).not.toMatch(/GLib|sharp/i);
  expect(readFileSync(file, 'utf8')).toBe(`${note}电子发票 金额 100`);
  expect(server.requests[0]!.images).toHaveLength(1);
}
