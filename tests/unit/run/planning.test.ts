import { describe, expect, test } from 'vitest';
import { causeOf } from '../../../src-shared/events';
import { Failure } from '../../../src-shared/failure';
import { useSimulatedTime } from '../../support/fake-clock';
import { lostDevice } from '../../support/fake-device';
import { act, finish, patch, plan, tool, verdict } from '../../support/fake-model';
import { at, runOn } from '../../support/fake-run';
import { clicking, office } from './office';

useSimulatedTime();

const missing = (name: string, variant = 0) => clicking(name, { code: `click('Dead'); log(${variant}); null.x` });
const [A, B, C] = [clicking('A'), clicking('B'), clicking('C')];

describe('the course of a run', () => {
  test('a foreseen task takes two calls', async () => {
    const run = await runOn(office(), { planner: [plan(A, B)] });
    expect(run.states.join(' ')).toBe('Init Observe Plan Execute Verify Execute Verify Verify Success Reset Init');
    expect(run).toMatchObject({ outcome: 'verified', summary: 'The answer.', received: ['click A', 'click B'] });
    expect(run.model.asked).toHaveLength(2);
    expect(run.record).toEqual(run.events);
  });

  test('when the second of three fails, only it is patched', async () => {
    const run = await runOn(office(), { planner: [plan(A, clicking('B', { code: "click('Dead')" }), C), patch(B)] });
    expect(run.received).toEqual(['click A', 'click Dead', 'click B', 'click C']);
    expect(run).toMatchObject({ outcome: 'verified', done: ['A', 'B', 'C'] });
    expect(run.told[1]).toContain('exists("B done") gave false');
    expect(run.told[1]).toContain('2. [current; failed: patch it');
  });

  test.each([
    [act({ id: 1, code: "click('A')" }), 'Subtask 1 is finished'],
    [tool('patch', { reason: 'Again.', subtasks: [], drop: [1] }), 'Subtask 1 is finished'],
    [plan(A), 'There is a plan already'],
  ])('a finished subtask is frozen (%#)', async (reply, feedback) => {
    const run = await runOn(office(), { planner: [plan(A, { goal: 'Later' }), reply] });
    expect(run).toMatchObject({ received: ['click A'], done: ['A'], remaining: ['Later'] });
    expect(run.told[2]).toContain(feedback);
  });

  test('small talk gets an answer and no input', async () => {
    const run = await runOn(office(), { planner: [tool('answer', { text: 'Hello.' })] });
    expect(run).toMatchObject({ outcome: 'answered', summary: 'Hello.', received: [] });
  });

  test('a task that needs nothing is done with no input', async () => {
    expect(await runOn(office(), { planner: [finish], permit: { read: [] } })).toMatchObject({
      outcome: 'verified',
      received: [],
    });
  });

  test('garbage, giving up, the step limit and a stop are four different endings', async () => {
    const runs = [
      await runOn(office(), { planner: [{}, { ending: 'cut-off' }, tool('dance')] }),
      await runOn(office(), {}),
      await runOn(office(), { planner: [plan(A, B)], maxSteps: 1 }),
      await runOn(office(), {
        planner: [plan(A, B)],
        onEvent: at('step.finished', 1, (send) => send({ type: 'stop' })),
      }),
    ];
    expect(runs.map(causeOf)).toEqual(['bad-model-output', 'infeasible', 'steps-spent', 'stopped']);
    expect(runs[2]).toMatchObject({ received: ['click A'], done: ['A'], uncertain: [], remaining: ['B'] });
    expect(runs[3]).toMatchObject({ received: ['click A'], done: [], uncertain: ['A'], remaining: ['B'] });
  });

  test('a lost model or device ends in Error with the remedy, whatever the script catches', async () => {
    const lost = await runOn(office(), { planner: [new Failure('model', 'down', 'It is down.', 'Wait.')] });
    expect(lost).toMatchObject({ outcome: 'error', problem: { remedy: 'Wait.' } });
    const desktop = office();
    desktop.onInput = () => {
      throw lostDevice();
    };
    const run = await runOn(desktop, { script: "try { click('A') } catch { log('caught') }" });
    expect(run).toMatchObject({ problem: { kind: 'device' }, logs: [] });
    expect(run.states.slice(-3)).toEqual(['Error', 'Reset', 'Init']);
  });

  test('a host that throws stops the run, which still cleans up', async () => {
    const onEvent = at('script.started', 1, () => JSON.parse('{'));
    expect(await runOn(office(), { planner: [plan(A)], onEvent })).toMatchObject({ outcome: 'stopped', received: [] });
  });

  test('a question that nobody can answer is tried once, and then ends the run', async () => {
    const question = tool('ask_user', { question: 'Which one?' });
    const run = await runOn(office(), { planner: [question, question] });
    expect(run.told[1]).toContain('Nobody is there');
    expect(run).toMatchObject({ outcome: 'infeasible', summary: expect.stringContaining('Which one?') });
  });
});

describe('attempts', () => {
  const settings = { maxAttempts: 3 };
  const failing = (name: string, variant: number) => clicking(name, { code: `click('Next'); log(${variant})` });

  test('survive a split', async () => {
    const planner = [plan(failing('A', 1)), patch(failing('B', 2), C), patch(failing('C', 3), A), patch(A)];
    const run = await runOn(office(), { planner, settings });
    expect(run).toMatchObject({ outcome: 'attempts-spent', received: Array(3).fill('click Next') });
  });

  test.each([
    ['start again after verified progress', B, 'verified'],
    ['do not start again after a check that always held', { code: '', check: "exists('Dead')" }, 'attempts-spent'],
  ])('%s', async (_title, first, outcome) => {
    const planner = [plan(failing('A', 1)), patch(failing('A', 2)), patch(first, failing('A', 3)), patch(A)];
    expect((await runOn(office(), { planner, settings })).outcome).toBe(outcome);
  });

  test('are not spent on exploring', async () => {
    const look = { code: "click('Next')", look_again: true };
    const planner = [plan({ ...A, ...look }), ...Array(5).fill(act({ id: 1, ...look })), act({ id: 1, code: A.code })];
    expect(await runOn(office(), { planner, settings, answers: [] })).toMatchObject({ outcome: 'verified', kinds: [] });
  });

  test('one that failed is not run again on the same screen', async () => {
    const run = await runOn(office(), { planner: [plan(missing('A')), patch(missing('A')), patch(A)] });
    expect(run.received).toEqual(['click Dead', 'click A']);
    expect(run.told[2]).toContain('not run again');
  });

  test('unless it only waited in vain', async () => {
    const waiting = { code: "click('Nowhere')" };
    expect((await runOn(office(), { planner: [plan(waiting), patch(waiting)] })).all('script.started')).toHaveLength(2);
  });

  test('or the user asks for it', async () => {
    const planner = [plan(missing('A')), patch(B), patch(missing('A'))];
    const run = await runOn(office(), { planner, answers: [{ kind: 'decline', message: 'Just try again.' }] });
    expect(run.received).toEqual(['click Dead', 'click Dead']);
  });

  test('or it is only a better check', async () => {
    const planner = [
      plan({ ...A, check: "exists('X')" }),
      patch({ code: '', check: "exists('Y')" }),
      patch({ ...A, code: '' }),
    ];
    expect(await runOn(office(), { planner })).toMatchObject({ outcome: 'verified', received: ['click A'] });
  });
});

describe('verifying', () => {
  test('text that a field rejects fails the step, holds back Enter, and cannot be claimed done', async () => {
    const code = "type('Ada', { into: 'Locked' }); press('enter')";
    const planner = [
      plan({ code, check: "read('Locked') === 'Ada'" }),
      finish,
      { text: 'Done!' },
      tool('answer', { text: 'Done.' }),
    ];
    const run = await runOn(office(), { planner });
    expect(run).toMatchObject({ outcome: 'attempts-spent', received: ['click Locked', 'type Locked: Ada'] });
    expect(run.all('step.finished')).toMatchObject([{ status: 'failed' }]);
  });

  test('a failed whole gets a repair subtask, a limited number of times', async () => {
    const no = verdict('failed', 'B is missing.');
    const mended = await runOn(office(), { planner: [plan(A), patch(B)], verifier: [no], answers: [] });
    expect(mended).toMatchObject({ outcome: 'verified', received: ['click A', 'click B'] });
    expect(mended.requests).toMatchObject([{ kind: 'replan', evidence: { observed: 'B is missing.' } }]);
    const never = await runOn(office(), { planner: Array(9).fill(finish), verifier: Array(9).fill(no) });
    expect(never.outcome).toBe('attempts-spent');
    expect(never.model.by('verifier')).toHaveLength(4);
  });

  test.each([undefined, 'true', 'nothing.here; var nothing'])(
    'the check %s is unknown, and goes to the model',
    async (check) => {
      const run = await runOn(office(), { planner: [plan({ ...A, check }, B)] });
      expect(run.all('verified')[0]).toMatchObject({ subtaskId: 1, result: { status: 'passed', method: 'model' } });
    },
  );

  test('what neither can tell is never a success, even when everything is approved', async () => {
    const run = await runOn(office(), { planner: [plan({ ...A, check: undefined })], verifier: [verdict('unknown')] });
    expect(run).toMatchObject({ outcome: 'unverified', done: [], uncertain: ['A'] });
  });

  test.each([{ text: 'Looks fine.' }, tool('screenshot'), tool('inspect', { code: "click('B')" })])(
    'a verifier that gives no verdict leaves it unverified (%#)',
    async (reply) => {
      const run = await runOn(office(), { planner: [plan(A)], verifier: Array(20).fill(reply) });
      expect(run).toMatchObject({ outcome: 'unverified', received: ['click A'] });
    },
  );

  test('a check compares with what was there before the first attempt', async () => {
    const turning = { before: "find('Page').name", check: "find('Page').name !== before" };
    const planner = [plan({ ...turning, code: "click('Dead')" }), patch({ ...turning, code: "click('Next')" })];
    const run = await runOn(office(), { planner });
    expect(run.all('verified').map(({ result }) => result.status)).toEqual(['failed', 'passed', 'passed']);
  });

  test('such a check proves nothing of code that never ran', async () => {
    const run = await runOn(office(), {
      planner: [plan(A, { before: "find('Page').name", check: "find('Page').name !== before" }), finish],
    });
    expect(run.all('verified')[1]).toMatchObject({ subtaskId: 2, result: { status: 'unknown' } });
  });

  test('a check that already held is reported so, also to the verifier', async () => {
    const run = await runOn(office(), { planner: [plan({ code: "click('Dead')", check: "exists('Page 1')" })] });
    expect(run.all('verified')[0]?.result).toMatchObject({ status: 'unknown', alreadyHeld: true });
    expect(run.model.by('verifier')[0]?.text).toContain('held before the work');
  });

  test("the verifier gets the facts and none of the planner's claims", async () => {
    const code = "click('A'); log('CLAIM'); remember('note', 'CLAIM') // CLAIM";
    const planner = [{ ...plan({ ...A, goal: 'CLAIM', code }, { goal: 'CLAIM' }), text: 'CLAIM' }, { text: 'CLAIM' }];
    const [asked] = (await runOn(office(), { planner })).model.by('verifier');
    expect(asked?.allText).toMatch(/Do the work[^]*click button "A"[^]*exists\("A done"\) gave true/);
    expect(asked?.allText).not.toContain('CLAIM');
    expect(asked?.pictures).toBe(2);
  });
});
