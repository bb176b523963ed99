import { expect, test } from 'vitest';
import { useSimulatedTime } from '../../support/fake-clock';
import { runOn } from '../../support/fake-run';
import { call, refusal, refusalFor, type Script } from '../../support/model-server';
import { talkTo } from '../models/talk';
import { clicking, office } from './office';

useSimulatedTime();

/** A request past the end of the script fails the test. */
async function served(script: Script) {
  return runOn(office(), { model: (await talkTo(script)).model });
}

const declined = refusalFor('general_harms', 'It may\n\u001b[2Jdo harm.');
const WHY = /declined.*general harms.*"It may \[2Jdo harm\.".*Reword.*window.*another model/;

test('a refusal ends the run at once, and says why', async () => {
  expect(await served([declined])).toMatchObject({
    outcome: 'bad-model-output',
    summary: expect.stringMatching(WHY),
    received: [],
  });
});

test('nothing of a refused reply is run, and no reason is made up', async () => {
  expect(await served([refusal(call('plan', { subtasks: [clicking('A')] }))])).toMatchObject({
    summary: expect.stringMatching(/declined.*gave no reason/),
    received: [],
  });
});

test('the work before a refusal is reported', async () => {
  const plan = call('plan', { subtasks: [clicking('A'), clicking('B', { code: undefined })] });
  expect(await served([plan, declined])).toMatchObject({
    outcome: 'partly-done',
    summary: expect.stringMatching(WHY),
    received: ['click A'],
    done: [clicking('A').goal],
    remaining: [clicking('B').goal],
  });
});

test('work that the verifier declines to judge is unverified, with the reason', async () => {
  expect(await served([call('plan', { subtasks: [clicking('A')] }), declined])).toMatchObject({
    outcome: 'unverified',
    summary: expect.stringMatching(/declined to judge.*general harms.*do harm/),
    done: [clicking('A').goal],
  });
});
