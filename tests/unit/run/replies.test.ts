import { expect, test, vi } from 'vitest';
import { DEFAULT_MODEL } from '../../../src-shared/settings';
import { createAnthropicModel } from '../../../src-main/models/anthropic';
import { useSimulatedTime } from '../../support/fake-clock';
import { at, runOn, type Scenario } from '../../support/fake-run';
import { call, cutOff, httpError, type Script, slip, stall, startModelServer } from '../../support/model-server';
import { clicking, office } from './office';

useSimulatedTime();

/** Through the real SDK, to a server that refuses a history in which a call lacks its result. */
async function served(script: Script, scenario: Scenario = {}) {
  const server = await startModelServer(script);
  const model = createAnthropicModel({ apiKey: server.apiKey, baseUrl: server.url, model: DEFAULT_MODEL });
  const run = await runOn(office(), { model, key: server.apiKey, ...scenario }).finally(() => server.close());
  return { ...run, server };
}

const planOf = (code: string) => call('plan', { subtasks: [clicking('A', { code })] });
const good = planOf("click('A')");
const mended = call('act', { subtasks: [{ id: 1, code: "click('A')" }] });
const passed = call('verdict', { status: 'passed', observed: 'It is.', answer: 'Done.' });

test.each([
  ['a cut-off reply', cutOff(planOf("click('B')")), good, /cut off.*shorter/],
  ['invalid JSON', slip('answer', {}, '{"text":"Press "A""}'), good, /input of answer.*not valid JSON/],
  ['a zoom without its corners', call('zoom', { region: [1, 2] }), good, /input of zoom[^]*region/],
  ['an empty reply', [], good, /Call a tool/],
  ['an unknown tool', call('tap', { x: 1, y: 1 }), good, /no tool "tap".*plan, act/],
  ['a malformed call', call('plan', { subtasks: "click('B')" }), good, /subtasks must be an array/],
  ['a zoom off the picture', [call('zoom', { region: [9, 9, 1, 1] }), planOf("click('B')")], good, /within \d+x\d+/],
  ['reaching for Node', planOf("click('B'); require('fs')"), good, /require is not defined.*no Node/],
  ['a check that clicks', call('plan', { subtasks: [clicking('B', { check: "click('B')" })] }), good, /only look/],
  ['an unknown mark', planOf('click(999)'), mended, /no mark 999.*latest list/],
  ['a point off the screen', planOf('click({ x: 5000, y: 1 })'), mended, /not on the 1200x800 screen/],
  ['a point in words', planOf("click({ x: 'left', y: 1 })"), mended, /expected number/],
])('%s sends no input, and the feedback lets the model go on', async (_title, bad, next, feedback) => {
  const run = await served([bad, next, passed]);
  expect(run).toMatchObject({ outcome: 'verified', received: ['click A'] });
  expect(run.server.requests[1]?.latestText).toMatch(feedback);
});

test('so does an endless script', async () => {
  const [real, limit] = [setTimeout, 5000];
  // The first such timer is this script's. It spins on a real thread, so simulated time does not reach it.
  const timers = vi.spyOn(globalThis, 'setTimeout').mockImplementation((wake, ms, ...rest) => {
    if (ms !== limit) return real(wake, ms, ...rest);
    timers.mockRestore();
    return real(wake, 20);
  });
  const endless = call('plan', { subtasks: [clicking('A', { code: "for (;;) {} click('B')", check: undefined })] });
  const run = await served([endless, mended, passed]);
  expect(run).toMatchObject({ outcome: 'verified', received: ['click A'] });
  expect(run.server.requests[1]?.latestText).toMatch(/endless loop/);
});

test('replies that are nearly right cost no further call', async () => {
  const run = await served([
    call('zoom', { region: '[0, 0, 90, "90"]' }),
    call('plan', { subtasks: JSON.stringify([clicking('A', { code: "click('A')</code>" })]) }),
    call('verdict', { status: 'Passed', observed: 'It is.', answer: 'Done.</answer>' }),
  ]);
  expect(run).toMatchObject({ outcome: 'verified', summary: 'Done.', received: ['click A'] });
  expect(run.server.requests[1]?.latestImages).toHaveLength(1);
});

test('two repairs are the most', async () => {
  const unknown = call('act', { subtasks: [{ id: 1, code: 'click(999)' }] });
  expect(await served([planOf('click(998)'), cutOff(), unknown])).toMatchObject({
    outcome: 'bad-model-output',
    received: [],
  });
});

test('of several actions in one reply only the first counts, and each call gets a result', async () => {
  const first = call('plan', { subtasks: [{ goal: 'A', done_when: 'A is done.' }] });
  const run = await served([[call('screenshot'), first, planOf("click('B')")], mended, passed]);
  expect(run.received).toEqual(['click A']);
  expect(run.server.requests[1]?.latestText).toContain('only the first action');
});

test('a declined plan and an interrupted call leave a history that the API takes', async () => {
  const held = stall(planOf("click('B')"));
  const run = await served([planOf("click('C')"), held, good, passed], {
    mode: 'supervised',
    answers: [{ kind: 'decline', message: 'Not C.' }],
    onEvent: at('run.started', 1, (send) => held.reached.then(() => send({ type: 'steer', text: 'A it is.' }))),
  });
  expect(run).toMatchObject({ outcome: 'verified', received: ['click A'] });
});

test('a key that the server echoes is in no event', async () => {
  const run = await served((request) => httpError(400, `Bad key ${String(request.headers['x-api-key'])}`));
  expect(run.summary).toContain('Bad key');
  expect(JSON.stringify([run.events, run.record])).not.toContain(run.server.apiKey);
});
