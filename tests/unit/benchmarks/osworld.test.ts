import { expect, test } from 'vitest';
import { osworldDriver } from '../../../src-main/devices/osworld/index';
import { vet } from '../../../src-main/evaluation/osworld/commands';
import { osworldBenchmark } from '../../../src-main/evaluation/osworld/index';
import { metricFor } from '../../../src-main/evaluation/osworld/metrics';
import { stepsFor } from '../../../src-main/evaluation/osworld/steps';
import { startAndroidWorld } from '../../support/benchmarks/androidworld-server';
import { folderWith, workshopWith } from '../../support/benchmarks/evaluating';
import { failure } from '../storage/scratch';

const task = (more = {}) => ({ id: 'a', instruction: 'Do it.', evaluator: { func: 'infeasible' }, ...more });
const running = (command: string | string[], type = 'execute') => ({
  type,
  parameters: { command, shell: typeof command === 'string' },
});

test('tasks are read from a folder of folders, and a broken file is named', async () => {
  const folder = await folderWith({
    'vlc/one.json': `\ufeff${JSON.stringify(task({ id: '12345678-aa', related_apps: ['vlc'] }))}`,
    'x/two.json': task({ related_apps: ['vlc', 'os'] }),
    'README.md': 'Notes',
  });
  expect(await osworldBenchmark(folder).tasks()).toMatchObject([
    { id: '12345678-aa', group: 'vlc', tags: ['12345678'] },
    { id: 'a', group: 'multi_apps' },
  ]);
  for (const [files, message] of [
    [{ 'one.json': task({ evaluator: {} }) }, 'one.json is not a task'],
    [{ 'one.json': task(), 'two.json': task() }, 'two.json repeats'],
    [{}, 'holds no task files'],
  ] as const)
    await expect(osworldBenchmark(await folderWith(files)).tasks()).rejects.toMatchObject(
      failure('bad-benchmark-data', message),
    );
});

test.each([
  [{ config: [{ type: 'download', parameters: {} }] }, 'needs the network'],
  [{ config: [{ type: 'login', parameters: {} }] }, '"login" is not implemented'],
  [{ config: [{ type: 'execute', parameters: { command: ['ls'], until: {} } }] }, 'parameters'],
  [{ config: [running('echo {CLIENT_PASSWORD} | sudo -S apt install jq')] }, '"apt"'],
  [{ config: [running('mkdir ~/a && sudo mkdir ~/b')] }, '"sudo"'],
  [{ config: [running('echo hi >/srv/note')] }, 'outside the home folder'],
  [{ config: [running(['mkdir', '/home/user2/a'])] }, 'outside the home folder'],
  [{ config: [running('cd ~/Desktop/../..')] }, 'outside the home folder'],
  [{ config: [running('mkdir "$PLACE"')] }, 'only a shell can work out'],
  [{ config: [running(['google-chrome', 'https://shop.example'], 'launch')] }, 'shop.example'],
  [{ config: [running(['python', '-c', 'import time, os'])] }, 'imports os'],
  [{ config: [running(['python', '-c', "open('/srv/note', 'w')"])] }, 'outside the home folder'],
  [{ evaluator: { func: 'infeasible', postconfig: [running(['killall', 'gimp'])] } }, '"killall"'],
  [{ evaluator: { func: 'compare_table', result: { type: 'vlc_config' } } }, 'metric "compare_table"'],
  [{ evaluator: { func: 'check_left_panel', result: { type: 'constructor' } } }, 'getter "constructor"'],
])('a task that cannot be run here is refused before a desktop starts: %j', async (more, message) => {
  const [one] = await osworldBenchmark(await folderWith({ 'one.json': task(more) })).tasks();
  await expect(one!.setUp(workshopWith())).rejects.toMatchObject(failure('task-unfit', message));
});

test('a command in the home folder loses its sudo', () => {
  const command = "echo {CLIENT_PASSWORD} | sudo -S mkdir -p '/home/user/My Files' 2>/dev/null";
  expect(vet({ command, shell: true }).argv).toEqual(['sh', '-c', "mkdir -p '/home/user/My Files' 2>/dev/null"]);
});

test('a file that is written right after a launch is written before it', () => {
  const keys = running(['python', '-c', 'import pyautogui']);
  const steps = stepsFor([running(['vlc'], 'launch'), running('touch a'), keys, running(['ls'])]);
  expect(steps.map(({ programs }) => programs[0])).toEqual(['touch', 'vlc', 'python', 'ls']);
});

test.each([
  ['exact_match', { expected: 'yes\n' }, 'yes\n', 'yes'],
  ['check_include_exclude', { include: ['a', 'b'], exclude: ['c'] }, 'b a', 'a b c'],
  ['is_expected_active_tab_approximate', { type: 'url', url: 'chrome://a/b' }, 'chrome://a/b?q=1', 'chrome://a/b#c'],
  ['check_config_status', { key: 'theme', value: '"Gray"' }, '# x\n\n(theme "Gray")\n', '# (theme "Gray")\n'],
  ['check_config_status', { key: ['a', 'b'], value: 'no' }, '  (a b (c no))', '(a c no)'],
  [
    'is_vlc_recordings_folder',
    { recording_file_path: '/a' },
    '#input-record-path=\ninput-record-path=/a ',
    '#input-record-path=/a',
  ],
  ['check_qt_bgcone', { expected_qt_bgcone: 0 }, 'qt-bgcone=0', ''],
  [
    'check_qt_minimal_view',
    { expected_qt_minimal_view: 1 },
    'qt-minimal-view=1',
    'qt-minimal-view=1\n#qt-minimal-view=0',
  ],
  ['check_play_and_exit', { expected_play_and_exit: 0 }, '#play-and-exit=0', 'play-and-exit=1'],
])('%s with %j passes %j and fails %j', (name, rules, good, bad) => {
  const metric = metricFor(name, rules);
  expect([metric(good).passes, metric(bad).passes]).toEqual([true, false]);
});

test('the device names what is wrong with its address', async () => {
  const { url, stop } = await startAndroidWorld({});
  await expect(osworldDriver('ftp://127.0.0.1').connect()).rejects.toMatchObject(failure('bad-address'));
  await expect(osworldDriver(url).connect()).rejects.toMatchObject({
    problem: { kind: 'setup', code: 'wrong-answer' },
  });
  stop();
  expect(await osworldDriver(url).diagnose()).toMatchObject([
    { status: 'failed', detail: expect.stringContaining(url) },
  ]);
});
