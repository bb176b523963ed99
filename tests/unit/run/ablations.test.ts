import { expect, test } from 'vitest';
import { useSimulatedTime } from '../../support/fake-clock';
import { act, patch, plan } from '../../support/fake-model';
import { runOn } from '../../support/fake-run';
import { clicking, office } from './office';

useSimulatedTime();

const [A, B] = [clicking('A'), clicking('B')];
const dead = (variant = 0) => clicking('B', { code: `click('Dead'); log(${variant})` });

test.each([
  [[], true, true],
  [['marks'], false, true],
  [['labels'], true, false],
] as const)('without %j, neither model is shown what is left out', async (without, hasBoxes, hasList) => {
  const { model, marked } = await runOn(office(), { without, planner: [plan(A)] });
  expect(model.asked).toHaveLength(2);
  for (const { text, turn } of model.asked) {
    expect(text.includes('button "Next"')).toBe(hasList);
    expect(turn.content.some((part) => part.type === 'image' && part.jpeg === marked)).toBe(hasBoxes);
  }
});

test('without patches, a failure is answered only by a whole new plan', async () => {
  const planner = [plan(A, dead()), patch(B), act({ id: 2, code: "click('B')" }), plan(A, B)];
  const run = await runOn(office(), { without: ['patches'], planner });
  expect(run.told[2]).toContain('There is no tool "patch"');
  expect(run.told[3]).toContain('Plan the whole task again');
  expect(run.received).toEqual(['click A', 'click Dead', 'click A', 'click B']);
  expect(run).toMatchObject({ outcome: 'verified', done: ['A', 'B'] });
});

test('without patches, attempts still run out', async () => {
  const planner = [0, 1, 2, 3, 4].map((variant) => plan(A, dead(variant)));
  const run = await runOn(office(), { without: ['patches'], planner });
  expect(run).toMatchObject({ outcome: 'partly-done', cause: { outcome: 'attempts-spent' } });
  expect(run.model.asked).toHaveLength(4);
});
