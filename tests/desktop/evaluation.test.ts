import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { call, httpError, type Script, stall, startModelServer, type Traits } from '../support/model-server';
import { modelEnv, oscar, plan, startOscar, verdict } from '../support/oscar';
import { processesWith } from '../support/processes';

const TASK = ['eval', '--task', 'add-supplier'];
const SUPPLIER = { Company: 'Müller Sample Tools', Email: 'orders@mueller-tools.example' };

let home: string;
beforeAll(async () => void (home = await mkdtemp(path.join(tmpdir(), 'eval-'))));
afterAll(() => rm(home, { recursive: true, force: true }));

/** The user has no display at all. */
async function userWith(script: Script, traits?: Traits) {
  const server = await startModelServer(script, traits);
  onTestFinished(() => server.close());
  return { server, env: { PATH: process.env.PATH!, HOME: home, PRIVATE_TOKEN: 'mine', ...modelEnv(server) } };
}

const resultsIn = async (folder: string) => JSON.parse(await readFile(path.join(home, folder, 'results.json'), 'utf8'));

const fillIn = plan({
  goal: 'Add the supplier',
  done_when: 'It is in the list',
  code: `
    for (const [name, value] of Object.entries(${JSON.stringify(SUPPLIER)})) type(value, { into: { role: 'textbox', name } });
    choose({ role: 'combobox', name: 'Country' }, 'Germany');
    choose({ role: 'combobox', name: 'Payment terms' }, '30 days');
    click({ role: 'checkbox', name: 'Preferred supplier' });
    click({ role: 'button', name: 'Save supplier' });`,
  check: "read({ role: 'table' }).includes('Müller')",
});

test('an evaluation that is killed leaves nothing running, goes on, and scores once', async () => {
  let desktopHome = '';
  let environments: string[] = [];
  const { server, env } = await userWith([
    async ({ latestText }) => {
      [desktopHome = ''] = /\/\S*oscar-\w{6}/.exec(latestText) ?? [];
      const members = await processesWith(`HOME=${desktopHome}`);
      environments = await Promise.all(members.map((pid) => readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '')));
      killed.child.kill('SIGKILL');
      return fillIn;
    },
    fillIn,
    verdict('passed', 'It is in the list.'),
  ]);
  const killed = startOscar(env, TASK);
  await killed.ended;
  onTestFinished(() => rm(desktopHome, { recursive: true, force: true }));
  expect(environments.length).toBeGreaterThan(3);
  expect(environments.join()).not.toMatch(new RegExp(`PRIVATE_TOKEN|OSCAR_|${server.apiKey}`));
  await expect.poll(() => processesWith(`HOME=${desktopHome}`), { timeout: 60_000 }).toEqual([]);
  expect((await resultsIn('oscar-eval-suite')).tasks).toMatchObject([{ status: 'pending', starts: 1 }]);

  const resumed = await oscar(env, TASK);
  expect(resumed, resumed.stderr).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('OSCAR solved 1 of 1'),
  });
  const { tasks, summary } = await resultsIn('oscar-eval-suite');
  expect(tasks).toMatchObject([{ status: 'scored', starts: 2, score: { value: 1 }, ending: { outcome: 'verified' } }]);
  expect(summary).toMatchObject({
    calls: 3,
    replans: 0,
    permit: { calls: 1 },
    byState: { Plan: { calls: 1 }, Verify: { calls: 1 } },
  });
  const report = path.join(home, 'oscar-eval-suite', tasks[0].reports[0]);
  expect(await readFile(report, 'utf8')).toContain('data:image/jpeg');
  expect((await stat(report)).mode & 0o077).toBe(0);
  expect(JSON.stringify(server.requests.map(({ raw }) => raw))).not.toContain(tasks[0].score.detail);

  expect(await oscar(env, TASK)).toMatchObject({ status: 0, stderr: expect.stringContaining('0 of 1 to run') });
  expect(await oscar(env, [...TASK, '--without', 'marks', '--out', 'oscar-eval-suite'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('without is [] there and ["marks"] here'),
  });
  expect(server.requests).toHaveLength(3);
  expect(await readdir(home)).toEqual(['oscar-eval-suite']);
});

test('the baseline is lost to the model once, then solves the task by pixels and keys', async () => {
  const actions = [
    { action: 'click', x: 280, y: 194 },
    { action: 'type', text: `${SUPPLIER.Company}\t${SUPPLIER.Email}\tGermany\t30\t` },
    { action: 'key', key: 'space' },
    { action: 'zoom', region: [0, 100, 600, 500] },
    { action: 'type', text: '\t\n' },
  ];
  const { server, env } = await userWith([
    httpError(400, 'Your credit balance is too low'),
    call('batch', { actions }),
    call('done', { answer: 'Added.' }),
  ]);
  const args = [...TASK, '--agent', 'baseline', '--out', 'baseline'];
  expect(await oscar(env, args)).toMatchObject({ status: 3, stdout: expect.stringContaining('1 lost to an error') });
  expect((await resultsIn('baseline')).summary).toMatchObject({ scored: 0, errors: 1, solvedShare: null });

  const again = await oscar(env, args);
  expect(again.stdout, again.stderr).toContain('Baseline solved 1 of 1');
  const { tasks, summary } = await resultsIn('baseline');
  expect(summary).toMatchObject({ calls: 2, steps: 4, errors: 0 });
  expect(await readFile(path.join(home, 'baseline', tasks[0].reports[0]), 'utf8')).toContain('data:image/jpeg');
  expect(server.requests.at(-1)!.raw).not.toContain('Payment terms');
});

test('two shards run at once into one submission, and one that is stopped goes on', async () => {
  const questions = [
    { task_id: 'q1', Question: 'What is six times seven?', Level: 1, 'Final answer': '42', file_name: '' },
    { task_id: 'q2', Question: 'What is the hidden number?', Level: 2, 'Final answer': '?', file_name: '' },
  ];
  await writeFile(path.join(home, 'metadata.jsonl'), questions.map((one) => JSON.stringify(one)).join('\n'));
  let isStopped = false;
  const { env } = await userWith(
    ({ latestText }) => {
      if (isStopped || !latestText.includes('hidden number')) return call('answer', { text: 'FINAL ANSWER: 42' });
      isStopped = second.child.kill('SIGINT');
      return stall();
    },
    { permit: {} },
  );
  const args = ['eval', 'gaia', 'metadata.jsonl', '--json'];
  const [first, second] = ['1/2', '2/2'].map((shard) => startOscar(env, [...args, '--shard', shard]));
  expect(await Promise.all([first.ended, second.ended])).toMatchObject([{ status: 0 }, { status: 130 }]);
  expect((await resultsIn('oscar-eval-gaia')).summary).toMatchObject({ solved: 1, pending: 1, errors: 0 });

  const { stdout } = await oscar(env, args);
  expect(JSON.parse(stdout.trim().split('\n').at(-1)!)).toMatchObject({ summary: { scored: 1, answered: 1 } });
  await oscar(env, ['eval', '--out', 'merged', '--merge', 'oscar-eval-gaia']);
  const submission = await readFile(path.join(home, 'merged/submission.jsonl'), 'utf8');
  expect(submission.match(/"model_answer":"42"/g)).toHaveLength(2);
});
