import { execFile } from 'node:child_process';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startMachine } from '../../support/benchmarks/osworld-machine';
import { root } from '../../support/desktop';
import { call, httpError, startModelServer } from '../../support/model-server';
import { modelEnv, oscar, plan, verdict } from '../../support/oscar';
import { scratchFolder } from '../../unit/storage/scratch';

let machine: Awaited<ReturnType<typeof startMachine>>;
beforeAll(async () => void (machine = await startMachine()));
afterAll(() => machine.stop());

const at = (name: string) => path.join(machine.home, name);
/** The computer that OSCAR runs on has no display, and another home folder. */
const host = async () => ({ PATH: process.env.PATH!, HOME: await scratchFolder() });
const exec = async (script: string) =>
  oscar(await host(), ['exec', '-', '--yes', `--device=osworld:${machine.url}`], script);

test("OSWorld's runner gets DONE for work done, FAIL only for an infeasible task, and no result for a lost model", async () => {
  const name = `it's "$HOME" ü.txt`;
  const text = `''' "); print(1) # $(id) <谢>\n\tsecond line`;
  await writeFile(at(name), '');
  await writeFile(at('copied'), 'kept ü');
  machine.spawn('xclip', ['-selection', 'clipboard', at('copied')]);
  const model = await startModelServer([
    plan({
      goal: 'Write the note',
      done_when: 'It is saved',
      code: `open(${JSON.stringify(name)}, { with: 'Mousepad' });
        type(${JSON.stringify(text)}, { into: { role: 'textbox' } });
        menu('File', 'Save');`,
      check: `files.read(${JSON.stringify(name)}).includes('谢')`,
    }),
    verdict('passed', 'It is saved.', 'Saved.\u2028Bye.'),
    call('infeasible', { reason: 'There is no such theme.' }),
    httpError(400, 'Your credit balance is too low'),
  ]);
  onTestFinished(() => model.close());
  const [runner, folder] = ['tests/fixtures/osworld/runner.py', 'resources/osworld'].map((one) => path.join(root, one));
  const { stdout } = await promisify(execFile)(
    '/usr/bin/python3',
    [runner!, folder!, String(machine.port), '--help me write $(a) note', 'Make it blue', 'Once more'],
    { env: { ...(await host()), ...modelEnv(model) } },
  );
  expect(JSON.parse(stdout)).toEqual([
    { actions: ['DONE'], response: expect.stringMatching(/^verified.*Saved/) },
    { actions: ['FAIL'], response: expect.stringContaining('no such theme') },
    { error: expect.any(String), willRevert: true },
  ]);
  expect(await readFile(at(name), 'utf8')).toBe(text);
  expect(model.requests[0]!.latestText).toMatch(/--help me write \$\(a\) note.*letmein/s);
  expect(await machine.run('xclip', '-o', '-selection', 'clipboard')).toBe('kept ü');
});

test("a script's files are the machine's, and its hidden ones stay hidden", async () => {
  await mkdir(at('data'));
  await writeFile(at('data/costs.csv'), 'item;cost\nlamp;2\n');
  await writeFile(at('.secret'), 'mine');
  await symlink(at('.secret'), at('data/link.txt'));
  const run = await exec(`
    log(files.list('data').map(({ name, size }) => name + size), files.rows('~/data/costs.csv'), !files.stat('gone'));
    files.read('data/link.txt');`);
  expect(run.stdout.trim()).toBe('["costs.csv17"] [{"item":"lamp","cost":"2"}] true');
  expect(run.stderr).toContain('is hidden');
});

test('a server that is lost in a run ends it as a lost device', async () => {
  const model = await startModelServer([
    () => {
      machine.server.kill('SIGKILL');
      return plan({ goal: 'Press', done_when: 'Pressed', code: "press('escape')", check: 'true' });
    },
  ]);
  onTestFinished(() => model.close());
  const run = await oscar({ ...(await host()), ...modelEnv(model) }, [
    'run',
    'Press',
    '--yes',
    `--device=osworld:${machine.url}`,
  ]);
  expect(run).toMatchObject({ status: 3, stderr: expect.stringContaining("OSWorld's server") });
});
