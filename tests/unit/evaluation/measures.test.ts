import { expect, test } from 'vitest';
import { measure, spentOn } from '../../../src-main/evaluation/measures';
import { button, FakeDesktop, label } from '../../support/fake-device';
import { act, patch, plan, verdict } from '../../support/fake-model';
import { runOn, type Scenario } from '../../support/fake-run';

/** Of the real agent's events, so that a change in them shows here. `Next` changes the screen, and the others do not. */
async function measured(scenario: Scenario) {
  const page = label('Page 1');
  const desktop = new FakeDesktop({
    title: 'Form',
    widgets: [button('Save'), button('Store'), button('Next', () => (page.name += '1')), page],
  });
  const { events } = await runOn(desktop, { mode: 'auto', ...scenario });
  return { ...measure(events), events };
}

const failing = (name: string) => ({ code: `click({ name: '${name}' }); throw new Error('No.')` });
const working = { code: "click({ name: 'Store' }); click({ name: 'Next' })", check: "exists({ name: 'Store' })" };

test('calls, tokens, cost and time go to the state that spent them', async () => {
  const { events, ...measures } = await measured({ planner: [plan(working)], cost: 0.25 });
  expect(measures).toMatchObject({ steps: 2, replans: 0, repeats: 0, stepsAfterReplans: 0 });
  expect(measures.byState).toMatchObject({
    Plan: { calls: 1, cost: 0.25, usage: { outputTokens: 1 } },
    Execute: { calls: 0, cost: 0 },
    Verify: { calls: 1, cost: 0.25 },
  });
  expect(measures.permit).toMatchObject({ calls: 1 });
  expect(spentOn(measures)).toMatchObject({ calls: 3, cost: 0.5, ms: events.at(-1)!.at - events[0].at });
});

test('an unknown price is not zero', async () => {
  expect(spentOn(await measured({ planner: [plan(working)], cost: null })).cost).toBeNull();
});

test.each<[string, Scenario, object]>([
  ['a look ahead is no re-plan', { planner: [plan({ code: '1', look_again: true }), act(working)] }, { replans: 0 }],
  [
    'a change of goals is one, even without a failure',
    { planner: [plan({ code: '1', look_again: true }), patch({ goal: 'Another', ...working })] },
    { replans: 1, repeats: 0 },
  ],
  [
    'another way after a failure',
    { planner: [plan(failing('Save')), patch(working)] },
    { replans: 1, repeats: 0, steps: 3, stepsAfterReplans: 2 },
  ],
  [
    'a repair that the verifier asked for',
    { planner: [plan(working), patch({ ...working, code: "click({ name: 'Save' })" })], verifier: [verdict('failed')] },
    { replans: 1, repeats: 0, stepsAfterReplans: 1 },
  ],
  [
    'a repeat that was blocked',
    { planner: [plan(failing('Save')), patch(failing('Save')), patch(working)] },
    { replans: 2, repeats: 1, blockedRepeats: 1, steps: 3 },
  ],
  [
    'a repeat that ran, as the screen had changed, counts once',
    { planner: [plan(failing('Next')), patch(failing('Next'))] },
    { replans: 1, repeats: 1, blockedRepeats: 0, steps: 2 },
  ],
  [
    'the same inputs in other words',
    { planner: [plan(failing('Save')), patch({ code: `const again = 1; ${failing('Save').code}` })] },
    { replans: 1, repeats: 1, blockedRepeats: 0 },
  ],
  ['giving up is no re-plan', { planner: [plan(failing('Save'))] }, { replans: 0 }],
  [
    'planning the whole task again',
    { without: ['patches'], planner: [plan(failing('Save')), plan(working)] },
    { replans: 1, repeats: 0 },
  ],
])('%s', async (_name, scenario, expected) => {
  const { events: _events, ...measures } = await measured(scenario);
  expect(measures).toMatchObject(expected);
});

test('going on with the rest of many records repeats nothing', async () => {
  const code = `each([1, 2], (n) => { if (n === 2 && !recall('once')) { remember('once', 1); throw new Error('No.'); } click({ name: 'Next' }); }, { key: String })`;
  expect(await measured({ planner: [plan({ code }), patch({ code })] })).toMatchObject({
    replans: 1,
    repeats: 0,
    steps: 2,
  });
});
