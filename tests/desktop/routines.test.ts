import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDesktop } from '../support/desktop';
import { call, startModelServer } from '../support/model-server';
import { modelEnv, oscar } from '../support/oscar';
import { killedTwice, openRegister, REGISTER } from '../support/routine-register';
import { learn, replay, STORIES } from '../support/routine-stories';
import { atTerminal } from '../support/terminal';
import { scratchFolder } from '../unit/storage/scratch';

async function fresh() {
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  return desktop;
}

test.each(STORIES)(
  '$name: a run is saved, and replays on a fresh desktop with other values',
  async (story) => {
    const home = await scratchFolder();
    const saved = await learn(story, home);
    expect(saved).toMatchObject({ draft: true });
    expect(saved.source).not.toMatch(/Create Folder|\bat\(|into: \d/);
    await replay(story, home, 1);
    const { stdout } = await oscar({ OSCAR_HOME: home, HOME: home }, ['routines']);
    expect(stdout).toMatch(new RegExp(`^${story.name} +ready `));
  },
  300_000,
);

test('a renamed button is repaired with one call, and the next replay needs none', async () => {
  const desktop = await fresh();
  const register = await openRegister(desktop, 'Keep');
  const server = await startModelServer([
    ({ latestText }) =>
      call('act', { subtasks: [{ id: 1, code: `click(${/\[(\d+)\] button "Keep"/.exec(latestText)![1]})` }] }),
  ]);
  onTestFinished(() => server.close());
  const env = { ...desktop.env, ...modelEnv(server) };
  const add = (company: string) => ['replay', 'register.js', '--param', `company=${company}`, '--param', 'number=007'];

  const unasked = await oscar(env, add('Nobody'));
  expect(unasked).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/“Fill in and save the form”, failed. Line 9: .*"Save"/),
  });
  expect(server.requests).toEqual([]);

  const repaired = await atTerminal(env, add('Acme'), [
    ['say what to do instead:', 'y\r'],
    ['Update the routine?', 'y\r'],
  ]);
  expect(repaired).toMatchObject({
    status: 0,
    screen: expect.stringMatching(/Change the plan\?[^]*- +click.*'Save'.*\s+\+ +click.*'Keep'/),
  });
  expect(await readFile(path.join(desktop.home, 'register.js'), 'utf8')).toBe(
    REGISTER.replace("name: 'Save'", "name: 'Keep'"),
  );

  expect(await oscar(env, [...add('Zed'), '--yes'])).toMatchObject({ status: 0 });
  expect(server.requests).toHaveLength(1);
  expect(register.records()).toEqual([
    ['Acme', '007'],
    ['Zed', '007'],
  ]);
});

test('a job that is killed twice enters no row twice, loses none unflagged, and is three runs of the history', async () => {
  const desktop = await fresh();
  const { unknown } = await killedTwice(desktop, 8);
  expect(unknown).toBeGreaterThan(0);
  const { stdout } = await oscar(desktop.env, ['runs', 'register']);
  expect(stdout.match(/Register: each row of rows.csv/g)).toHaveLength(3);
});
