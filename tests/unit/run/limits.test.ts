import { describe, expect, test } from 'vitest';
import { Failure } from '../../../src-shared/failure';
import { elapse, useSimulatedTime } from '../../support/fake-clock';
import { button, FakeDesktop, label } from '../../support/fake-device';
import { act, finish, plan, tool } from '../../support/fake-model';
import { runOn } from '../../support/fake-run';
import { clicking, office } from './office';

useSimulatedTime();

const looking = (code: string, times: number) => [
  plan({ code, look_again: true }),
  ...Array(times - 1).fill(act({ id: 1, code, look_again: true })),
];

describe('limits', () => {
  const dear = { planner: looking("click('Next')", 9), cost: 0.03, maxCost: 0.1 };

  test('ten cents pay for three calls of three cents, and approving everything does not lift that', async () => {
    const run = await runOn(office(), dear);
    expect(run.outcome).toBe('budget-spent');
    expect(run.all('model.finished').map(({ cost }) => cost)).toEqual([0, 0.03, 0.03, 0.03]);
  });

  test('a person is offered as much again', async () => {
    const run = await runOn(office(), { ...dear, answers: [{ kind: 'approve' }, { kind: 'decline' }] });
    expect(run.requests).toMatchObject([{ limit: 'cost', cap: 0.1 }, { cap: 0.2 }]);
    expect([run.outcome, run.model.asked.length]).toEqual(['budget-spent', 6]);
  });

  test('a script cannot outrun the step limit by catching it', async () => {
    const script = "for (;;) try { click('Next') } catch {}";
    const run = await runOn(office(), { script, maxSteps: 3, answers: [{ kind: 'approve' }, { kind: 'decline' }] });
    expect([run.outcome, run.received.length]).toEqual(['steps-spent', 6]);
  });

  test('an unknown price stays unknown, and calls are counted instead', async () => {
    const run = await runOn(office(), { planner: looking("click('Next')", 70), cost: null });
    expect(run.outcome).toBe('budget-spent');
    expect(run.all('model.finished').map(({ cost }) => cost)).toEqual(Array(60).fill(null));
  });

  test('a planner that only looks is ended, and its requests stay small meanwhile', async () => {
    const run = await runOn(office(), { planner: Array(99).fill(tool('screenshot')) });
    expect(run.outcome).toBe('budget-spent');
    expect(Math.max(...run.model.asked.map(({ pictures }) => pictures))).toBeLessThan(15);
  });

  test('over 100 calls the request stays flat, and an early note lasts', async () => {
    const [, ...later] = looking("click('Next')", 99);
    const last = act({ id: 1, code: "type(recall('early'), { into: 'Name' })" });
    const planner = [plan({ code: "remember('early', find('Page').name)", look_again: true }), ...later, last];
    const run = await runOn(office(), { planner });
    const largest = (from: number) =>
      Math.max(...run.model.asked.slice(from, from + 20).map(({ allText }) => allText.length));
    expect([run.outcome, run.received.at(-1)]).toEqual(['verified', 'type Name: Page 1']);
    expect(largest(78)).toBeLessThan(largest(35) * 1.05);
    expect(Math.max(...run.model.asked.map(({ pictures }) => pictures))).toBe(6);
  });

  test('a request that is too large starts a new conversation, with the news', async () => {
    const tooLarge = new Failure('model', 'request-too-large', 'Too large.', '');
    const run = await runOn(office(), {
      planner: [...looking("log('found ' + 42)", 1), tooLarge, finish],
      permit: { read: [] },
    });
    expect(run.outcome).toBe('verified');
    expect(run.model.asked[2]).toMatchObject({ pictures: 1, text: expect.stringContaining('found 42') });
  });
});

describe('loops', () => {
  function besideClock(): FakeDesktop {
    const clock = label('10:00:00');
    const desktop = new FakeDesktop({ title: 'Stuck', widgets: [button('One'), button('Two'), clock] });
    desktop.onInput = () => (clock.name = `10:00:${11 + desktop.received.length}`);
    return desktop;
  }

  test.each([
    ['a dead click in each reply', looking("click('One')", 9), 2],
    ['a dead click within one script', looking("for (;;) click('One')", 1), 2],
    ['two in turn', looking("click('One'); click('Two')", 9), 4],
  ])('%s is put to the user before its third round', async (_title, planner, sent) => {
    const run = await runOn(besideClock(), { planner, answers: [{ kind: 'decline' }] });
    expect([run.outcome, run.kinds, run.received.length]).toEqual(['looping', ['loop'], sent]);
  });

  test('the user may let it go on, or say what to do', async () => {
    const planner = looking("for (;;) click('One')", 1);
    const run = await runOn(besideClock(), {
      planner,
      answers: [{ kind: 'approve' }, { kind: 'reply', text: 'Try Two.' }],
    });
    expect(run.received).toHaveLength(5);
    expect(run.told[1]).toContain('From the user: Try Two.');
  });

  test('with nobody to ask, the script is ended and the planner told', async () => {
    const run = await runOn(besideClock(), { planner: looking("for (;;) try { click('One') } catch {}", 1) });
    expect(run.received).toHaveLength(2);
    expect(run.told[1]).toContain('a third time');
  });

  test('ten clicks that each turn the page are no loop', async () => {
    const planner = [plan({ code: "for (let i = 0; i < 10; i++) click('Next')", check: "exists('Page 11')" })];
    expect(await runOn(office(), { planner, answers: [] })).toMatchObject({ outcome: 'verified', kinds: [] });
  });

  test('a dialog that takes 3 s has its button clicked once', async () => {
    const later = () => desktop.open({ title: 'Slow', kind: 'dialog', owner: 'App', widgets: [button('Go')] });
    const desktop = new FakeDesktop({ title: 'App', widgets: [button('Open', () => void elapse(3000).then(later))] });
    const planner = [plan(clicking('Open', { code: "click('Open'); click('Go')", check: undefined }))];
    expect((await runOn(desktop, { planner })).received).toEqual(['click Open', 'click Go']);
  });
});
