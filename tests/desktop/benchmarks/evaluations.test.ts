import { expect, onTestFinished, test } from 'vitest';
import { osworldBenchmark } from '../../../src-main/evaluation/osworld/index';
import { startAndroid } from '../../support/android';
import { LAUNCHER } from '../../support/android/system';
import { startAndroidWorld } from '../../support/benchmarks/androidworld-server';
import { evaluated, folderWith, workshopWith } from '../../support/benchmarks/evaluating';
import { openChromium, startDesktop } from '../../support/desktop';
import { call } from '../../support/model-server';
import { plan, verdict } from '../../support/oscar';

const CLAIM = { outcome: 'verified', summary: 'Done.' } as const;
const step = (type: string, command: string | string[]) => ({
  type,
  parameters: { command, shell: typeof command === 'string' },
});
const doing = (code: string, check = 'true') => plan({ goal: 'Do it', done_when: 'It is done', code, check });
const printing = (command: string, expected: string) => ({
  func: 'exact_match',
  result: { type: 'vm_command_line', command, shell: true },
  expected: { type: 'rule', rules: { expected } },
});

test("OSWorld's tasks: one is solved, a false claim and a wrong refusal score 0, and two are never scored", async () => {
  const note = {
    instruction: 'Write "ready" in /home/user/Desktop/note.txt.',
    config: [
      step('execute', 'echo {CLIENT_PASSWORD} | sudo -S touch /home/user/Desktop/note.txt'),
      step('launch', ['mousepad', '/home/user/Desktop/note.txt']),
    ],
    evaluator: {
      ...printing('cat ~/Desktop/note.txt', 'ready'),
      postconfig: [step('execute', ['python', '-c', "import pyautogui; pyautogui.hotkey('ctrl', 's')"])],
    },
  };
  const folder = { instruction: 'Make a folder.', evaluator: printing('ls ~/Music', 'new\n') };
  const specs = [
    note,
    folder,
    folder,
    { instruction: 'Make it rain.', evaluator: { func: 'infeasible' } },
    { ...folder, config: [step('execute', ['mkdir', '~/Music/new'])] },
    { ...folder, config: [step('execute', ['python', '-c', 'import pyautogui; pyautogui.dragTo(1, 2)'])] },
  ];
  const source = await folderWith(
    Object.fromEntries(specs.map((spec, id) => [`${id}.json`, { ...spec, id: `t${id}` }])),
  );
  const refusal = call('infeasible', { reason: 'It cannot be done.' });
  const { tasks, requests } = await evaluated(
    ['osworld', source],
    [
      doing("type('ready', { into: { role: 'textbox' } })"),
      verdict('passed', 'It says ready.'),
      call('answer', { text: 'It is made.' }),
      refusal,
      refusal,
    ],
  );
  expect(tasks).toMatchObject([
    { score: { value: 1 }, instruction: expect.not.stringContaining('/home/user') },
    { score: { value: 0 }, ending: { outcome: 'answered' } },
    { score: { value: 0 }, ending: { outcome: 'infeasible' } },
    { score: { value: 1 } },
    { status: 'not-set-up', reason: expect.stringContaining('passes before anything is done') },
    { status: 'not-set-up', reason: expect.stringContaining('dragTo') },
  ]);
  expect(requests.map(({ raw }) => raw).join()).not.toContain('exact_match');
});

test("OSWorld's browser is Chromium with no debugging port, and pkill spares another desktop's", async () => {
  const [desktop, other] = await Promise.all([startDesktop(), startDesktop()]);
  for (const one of [desktop, other]) onTestFinished(() => one.stop());
  const bystander = openChromium(other, 'about:blank');
  const launch = step('launch', ['google-chrome', '--remote-debugging-port=1337']);
  const spec = {
    id: 'a',
    instruction: 'Open a blank page, or rename the profile.',
    config: [launch, step('launch', ['socat', 'tcp-listen:9222,fork', 'tcp:localhost:1337'])],
    evaluator: {
      func: ['is_expected_active_tab_approximate', 'exact_match'],
      conj: 'or',
      result: [{ type: 'active_url_from_accessTree', goto_prefix: '' }, { type: 'profile_name' }],
      expected: [{ type: 'url', url: 'about:blank' }, { expected: 'Ann' }].map((rules) => ({
        type: 'rule',
        rules,
      })),
      postconfig: [step('launch', ['pkill', 'chrome']), step('launch', ['google-chrome', 'about:blank'])],
    },
  };
  const [task] = await osworldBenchmark(await folderWith({ 'a.json': spec })).tasks();
  const trial = await task!.setUp(workshopWith({ desktop: async () => desktop }));
  const browser = async () => (await desktop.run('xdotool', 'getactivewindow', 'getwindowpid')).trim();
  const first = await browser();
  expect(await desktop.run('cat', `/proc/${first}/cmdline`)).toMatch(/^(?!.*remote-debugging).*NOTFOUND/s);

  expect(await trial.check!(CLAIM)).toEqual({
    value: 1,
    // The name is on disk only once the browser has ended in good order.
    detail: expect.stringMatching(/passed on "about:blank"; exact_match failed on ".+"/),
  });
  expect(await browser()).not.toBe(first);
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
});

test('GAIA: an attachment is read, answers are scored by level, and a hidden one is only submitted', async () => {
  const rows = [
    { task_id: 'sum', Question: 'What is the total?', Level: 1, 'Final answer': '1250.5', file_name: 'costs.csv' },
    { task_id: 'city', Question: 'Which city?', Level: 2, 'Final answer': 'Trondheim', file_name: '' },
    { task_id: 'hidden', Question: 'Which colour?', Level: 3, 'Final answer': '?', file_name: '' },
  ];
  const source = await folderWith({
    'metadata.jsonl': rows.map((row) => JSON.stringify(row)).join('\n'),
    'costs.csv': 'item,cost\ndesk,1000\nlamp,250.5\n',
  });
  const { tasks, written, requests } = await evaluated(
    ['gaia', source],
    [
      doing("log(files.rows('~/Documents/costs.csv'))", "files.read('~/Documents/costs.csv').includes('lamp')"),
      verdict('passed', 'The file has two costs.', 'They add up.\nFINAL ANSWER: $1,250.50'),
      call('answer', { text: 'FINAL ANSWER: Bergen' }),
      call('answer', { text: 'It is "red".\nFINAL ANSWER: red' }),
    ],
    {},
    { read: ['~/Documents'] },
  );
  expect(tasks).toMatchObject([
    { group: 'level-1', score: { value: 1 } },
    { group: 'level-2', score: { value: 0 } },
    { group: 'level-3', status: 'answered' },
  ]);
  const lines = (await written('submission.jsonl')).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { task_id: 'sum', model_answer: '$1,250.50' },
    { task_id: 'city', model_answer: 'Bergen' },
    { task_id: 'hidden', model_answer: 'red' },
  ]);
  const sent = requests.map(({ raw }) => raw).join();
  for (const secret of ['Trondheim', source]) expect(sent).not.toContain(secret);
  expect(await written('results.json')).not.toContain('Trondheim');
});

test('AndroidWorld: a job is done through adb, and the next task is a question that begins at home', async () => {
  const android = await startAndroid();
  onTestFinished(() => android.stop());
  const phone = await android.plugIn();
  const server = await startAndroidWorld(
    {
      PadCount: { goals: ['Tap Count once.'], score: () => phone.pad.clicks === 1 },
      LauncherQuestion: { goals: ['Which application takes notes?'], score: (answer) => answer === 'Notes' },
    },
    () => phone.system.launch(LAUNCHER),
  );
  const { tasks, requests } = await evaluated(
    ['androidworld', server.url, '--device', `android:${phone.serial}`],
    [
      doing("launch('Pad'); click({ name: 'Count' })"),
      verdict('passed', 'It was tapped.'),
      call('answer', { text: 'It is called Notes.\nFINAL ANSWER: Notes' }),
    ],
    android.adbEnv,
  );
  expect(tasks).toMatchObject([{ score: { value: 1 } }, { score: { value: 1 } }]);
  expect(requests[2]!.latestText).toContain('"Notes"');
  expect(server.initialised.size).toBe(0);
});
