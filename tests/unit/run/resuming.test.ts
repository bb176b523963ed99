import { expect, test } from 'vitest';
import { resumptionFor, sequelOf } from '../../../src-main/assistant/resuming';
import { button, FakeDesktop, field, label, type Widget } from '../../support/fake-device';
import { act, patch, plan } from '../../support/fake-model';
import { at, runOn } from '../../support/fake-run';
import { openSample } from '../storage/sample';
import { clicking, office } from './office';

const stopAt = (type: Parameters<typeof at>[0], nth: number) => at(type, nth, (send) => send({ type: 'stop' }));

/** What a kill would leave on the disk once this input has passed the gate. */
const whileSending = (checkpoints: string[], text: string, nth = 0) =>
  checkpoints.filter((one) => JSON.parse(one).sending?.text.includes(text))[nth]!;

const clicks = (desktop: FakeDesktop) => desktop.received.filter((line) => line.startsWith('click'));

const register = (names: string[]) => {
  const name = field('Name');
  const widgets: Widget[] = [name, button('Add', () => widgets.push(label(`Has ${name.value}`)))];
  widgets.push(...names.map((one) => label(`Has ${one}`)));
  return {
    desktop: new FakeDesktop({ title: 'Register', widgets }),
    has: () => widgets.slice(2).map((one) => one.name),
  };
};

test('finished subtasks are not run again, and the verifier gets the evidence of both parts', async () => {
  const desktop = office();
  const first = await runOn(desktop, {
    planner: [plan(clicking('A', { code: "remember('n', [7]); click('A')" }), clicking('B'), clicking('C'))],
    onEvent: stopAt('script.started', 2),
  });
  expect(first).toMatchObject({ outcome: 'stopped', done: ['A'] });

  const second = await runOn(desktop, {
    from: first.checkpoints.at(-1),
    planner: [act({ id: 1 }), act({ id: 2, code: "log(recall('n')[0]); click('B')" }, { id: 3 })],
  });
  expect(second).toMatchObject({ outcome: 'verified', done: ['A', 'B', 'C'], logs: ['7'] });
  expect(clicks(desktop)).toEqual(['click A', 'click B', 'click C']);
  expect(second.told[0]).toContain('1. [done] A');
  expect(second.told[1]).toContain('Subtask 1 is finished');
  const [{ text }] = second.model.by('verifier') as [{ text: string }];
  expect(text).toMatch(/click.*"A"[^]*Expected: A is done\.\n.*passed[^]*interrupted here[^]*click.*"B"/);
});

test('the subtask in flight is checked first, and needs no planner if its input had arrived', async () => {
  const desktop = office();
  const first = await runOn(desktop, { planner: [plan(clicking('A'))] });
  const second = await runOn(desktop, { from: whileSending(first.checkpoints, '"A"') });
  expect(second).toMatchObject({ outcome: 'verified', told: [] });
  expect(clicks(desktop)).toEqual(['click A']);
});

test('its check compares with the state before the first part', async () => {
  const desktop = office();
  const page = "findAll({ name: 'Page' })[0].name";
  const turning = { code: "click('Next')", before: page, check: `${page} !== before` };
  const first = await runOn(desktop, { planner: [plan(turning)] });
  const second = await runOn(desktop, { from: whileSending(first.checkpoints, 'Next') });
  expect(second).toMatchObject({ outcome: 'verified', told: [] });
});

test('code that had sent input is not simply confirmed, and a failed first check costs no attempt', async () => {
  const desktop = office();
  const first = await runOn(desktop, {
    planner: [plan(clicking('B', { code: "click('A'); click('B')" }))],
    maxSteps: 1,
  });
  expect(first.outcome).toBe('steps-spent');
  const second = await runOn(desktop, {
    from: first.checkpoints.at(-1),
    settings: { maxAttempts: 1 },
    planner: [act({ id: 1 }), act({ id: 1, code: "click('B')" })],
  });
  expect(second.told[0]).toMatch(/Inputs sent so far\nclick.*"A"[^]*The check of subtask 1 failed/);
  expect(second.told[1]).toContain('would send it again');
  expect(second.outcome).toBe('verified');
  expect(clicks(desktop)).toEqual(['click A', 'click B']);
});

test.each([
  ['had arrived', 2],
  ['had not arrived', 1],
])('each() skips passed items, and checks one whose input %s', async (_, stored) => {
  const code = `each(['Ann', 'Bob', 'Cy'], (one) => { type(one, { into: 'Name', replace: true }); click('Add'); },
    { check: (one) => exists('Has ' + one) })`;
  // The subtask's own check holds from the first item on.
  const first = await runOn(register([]).desktop, { planner: [plan({ code, check: "exists('Has Ann')" })] });
  const { desktop, has } = register(['Ann', 'Bob'].slice(0, stored));
  const second = await runOn(desktop, { from: whileSending(first.checkpoints, 'Add', 1), planner: [act({ id: 1 })] });
  expect(second.told[0]).toContain('Outcome unknown, as input was sent: "Bob"');
  expect(second.outcome).toBe('verified');
  expect(has()).toEqual(['Has Ann', 'Has Bob', 'Has Cy']);
});

test('a mark of the first part hits nothing in the second', async () => {
  const first = await runOn(office(), {
    planner: [
      ({ text }) => plan(clicking('A'), clicking('B', { code: `click(${/\[(\d+)\] button "B"/.exec(text)![1]})` })),
    ],
    onEvent: stopAt('script.started', 2),
  });
  const desktop = office();
  const second = await runOn(desktop, { from: first.checkpoints.at(-1), planner: [act({ id: 2 })] });
  expect(second.told[1]).toContain('It had sent no input');
  expect(desktop.received).toEqual([]);
});

test('a grant does not carry over, nor does resuming get round a declined re-plan', async () => {
  const desktop = office();
  const first = await runOn(desktop, {
    planner: [plan(clicking('Send'), clicking('B', { code: "click('Dead')" })), patch(clicking('B'))],
    answers: [{ kind: 'approve', scope: 'run' }, { kind: 'decline' }],
  });
  expect(first).toMatchObject({ outcome: 'declined', kinds: ['step', 'replan'] });
  const second = await runOn(desktop, {
    from: first.checkpoints.at(-1),
    planner: [act({ id: 2, code: "click('Send'); click('B')" })],
    answers: [],
  });
  expect(second).toMatchObject({ outcome: 'verified', kinds: ['replan', 'step'] });
});

test('no secret is in a checkpoint', async () => {
  const run = await runOn(office(), {
    instruction: 'Log in with hunter22.',
    secrets: { pin: 'hunter22' },
    planner: [plan(clicking('A', { code: "remember('x', { note: 'hunter22' }); click('A')" }))],
  });
  expect(run.checkpoints.join()).toContain('{{secret:pin}}');
  expect(run.checkpoints.join()).not.toContain('hunter22');
});

test('a run that was cut off at version 1 resumes', async () => {
  const { runs } = await openSample();
  const order = await sequelOf(runs, (await runs.list()).find(({ resumable }) => resumable)!.id);
  const { checkpoint, firstPicture } = (await resumptionFor(runs, { ...order, approver: 'nobody' }))!;
  expect(firstPicture).toBeDefined();
  const { desktop, has } = register(['Ann', 'Bob', 'Cy']);
  const run = await runOn(desktop, { ...order, from: JSON.stringify(checkpoint), planner: [act({ id: 2 })] });
  expect(run).toMatchObject({ outcome: 'verified', done: ['Enter Ann', 'Enter the others'] });
  expect(has()).toEqual(['Has Ann', 'Has Bob', 'Has Cy', 'Has Di']);
});
