import { describe, expect, test } from 'vitest';
import { renderReport } from '../../../src-shared/report';
import { isShownDone, viewOf } from '../../../src-shared/view';
import { summaryOf, titleOf } from '../../../src-shared/wording/endings';
import { finalAnswer } from '../../../src-main/evaluation/final-answer';
import { unadmitted } from '../../../src-main/evaluation/suite/verdict';
import { exitOfEnding } from '../../../src-main/hosts/cli/exit';
import { ResultBuilder } from '../../../src-main/hosts/common/result-builder';
import { toolResultOf } from '../../../src-main/hosts/mcp/results';
import { act, giveUp, patch, plan, tool, verdict } from '../../support/fake-model';
import { at, runOn } from '../../support/fake-run';
import { clicking, office } from './office';

const [A, B, C] = [clicking('A'), clicking('B'), clicking('C')];
const broken = clicking('B', { code: "click('Dead'); throw new Error('No.')" });
const judged = (status: string, more = {}) =>
  tool('verdict', {
    status,
    observed: 'B was refused.',
    answer: 'Only A.',
    done: ['The A'],
    not_done: ['The B'],
    ...more,
  });

describe('by the verifier', () => {
  test('it ends at once, with the verifier’s lists, and is no success for any program', async () => {
    const run = await runOn(office(), { planner: [plan(A, B)], verifier: [judged('partly-done')] });
    const lists = { done: ['The A'], remaining: ['The B'] };
    expect(run).toMatchObject({ outcome: 'partly-done', summary: 'Only A.', uncertain: [], ...lists });
    expect([run.model.asked.length, exitOfEnding(run)]).toEqual([2, 1]);
    const result = new ResultBuilder(false, '').resultOf(run);
    expect(toolResultOf(result, { isTask: true, lastSteps: [] })).toMatchObject({
      isError: true,
      structuredContent: { ok: false, outcome: 'partly-done', next: expect.stringContaining('not success'), ...lists },
    });
    expect(finalAnswer({ ...run, summary: 'FINAL ANSWER: 7' })).toBe('7');
  });

  test('without lists no subtask counts as done, and what it saw is what remains', async () => {
    const run = await runOn(office(), { planner: [plan(A)], verifier: [verdict('partly-done', 'B is missing.')] });
    expect(run).toMatchObject({ outcome: 'partly-done', done: [], uncertain: ['A'], remaining: ['B is missing.'] });
  });

  test('of one subtask it is a failed attempt', async () => {
    const planner = [plan({ ...A, check: undefined }, B), patch(C)];
    const run = await runOn(office(), { planner, verifier: [judged('partly-done')] });
    expect(run).toMatchObject({ outcome: 'verified', received: ['click A', 'click C', 'click B'] });
  });

  test('resuming tries the rest, and can end verified', async () => {
    const desktop = office();
    const first = await runOn(desktop, { planner: [plan(A)], verifier: [judged('partly-done')] });
    const second = await runOn(desktop, {
      from: first.checkpoints.at(-1),
      planner: [patch(B)],
      verifier: [judged('partly-done'), verdict('passed')],
    });
    expect(second).toMatchObject({
      outcome: 'verified',
      received: ['click A', 'click B'],
      uncertain: [],
      remaining: [],
    });
  });
});

describe('by giving up', () => {
  test.each([
    ['infeasible', { planner: [plan(A, broken, C), giveUp] }, 1],
    ['attempts-spent', { planner: [plan(A, broken, C)], settings: { maxAttempts: 1 } }, 1],
    ['steps-spent', { planner: [plan(A, B, C)], maxSteps: 1 }, 1],
    ['unverified', { planner: [plan(A, { ...B, check: undefined }, C)], verifier: [verdict('unknown')] }, 4],
  ])('%s stays the cause, and decides the exit status', async (outcome, scenario, exit) => {
    const run = await runOn(office(), scenario);
    expect(run).toMatchObject({ outcome: 'partly-done', cause: { outcome }, done: ['A'] });
    expect([run.remaining.at(-1), exitOfEnding(run)]).toEqual(['C', exit]);
  });

  test('the cause is worded in both languages, and benchmarks go by it', async () => {
    const limited = await runOn(office(), { planner: [plan(A, B)], maxSteps: 1, answers: [{ kind: 'decline' }] });
    expect([titleOf(limited), titleOf(limited, 'zh-CN')]).toEqual([
      'Partly done · Step limit reached',
      '部分完成 · 已达步数上限',
    ]);
    expect(renderReport(limited.events, new Map())).toContain('Partly done · Step limit reached');
    expect(summaryOf(viewOf(limited.events)!, 'zh-CN')).toMatch(/上限/);
    expect(unadmitted(await runOn(office(), { planner: [plan(A, broken), giveUp] }), /cannot/)).toBe(false);
  });

  test('items that passed are done, though their subtask is not', async () => {
    const code = "each(['A', 'Dead', 'C'], (one) => click(one), { check: (one) => exists(one + ' done') })";
    const run = await runOn(office(), { planner: [plan({ goal: 'Click', code }), giveUp] });
    expect(run).toMatchObject({
      outcome: 'partly-done',
      done: ['Click: A'],
      uncertain: [expect.stringContaining('"Dead"')],
    });
  });

  test.each([
    ['nothing passed', { planner: [plan(broken), giveUp] }, 'infeasible'],
    [
      'only an application was started',
      { planner: [plan({ code: "launch('Notes')", check: 'windows().length > 1' }, { code: 'null.x' }), giveUp] },
      'infeasible',
    ],
    [
      'it only prepared',
      { planner: [plan(A, broken), tool('infeasible', { reason: 'No.', only_prepared: true })] },
      'infeasible',
    ],
    [
      'the person stopped it',
      { planner: [plan(A, B)], onEvent: at('script.started', 2, (send) => send({ type: 'stop' })) },
      'stopped',
    ],
    [
      'all ran and nobody could tell',
      { planner: [plan(A, { ...B, check: undefined })], verifier: [verdict('unknown')] },
      'unverified',
    ],
  ])('it is not the word when %s', async (_title, scenario, outcome) => {
    const run = await runOn(office(), scenario);
    expect([run.outcome, run.cause]).toEqual([outcome, undefined]);
  });
});

describe('after the whole was rejected', () => {
  test('a subtask whose check passed is no longer done, in the ending and in the view, also after a resume', async () => {
    const desktop = office();
    const run = await runOn(desktop, { planner: [plan(A), giveUp], verifier: [verdict('failed', 'The wrong one.')] });
    const ending = { outcome: 'infeasible', done: [], uncertain: ['A'], remaining: ['Repair: The wrong one.'] };
    expect(run).toMatchObject(ending);
    const again = await runOn(desktop, { from: run.checkpoints.at(-1), planner: [giveUp] });
    expect(again).toMatchObject(ending);
    for (const { events } of [run, again]) expect(viewOf(events)!.subtasks.filter(isShownDone)).toEqual([]);
  });

  test('the report counts no such subtask as done', async () => {
    const run = await runOn(office(), { planner: [plan(A), giveUp], verifier: [verdict('failed')] });
    expect(renderReport(run.events, new Map())).toMatch(/0 of 2 done[^]*Not verified/);
  });

  test('what the verifier saw done stays done, and what a repair has touched is uncertain', async () => {
    const untouched = await runOn(office(), { planner: [plan(A), giveUp], verifier: [judged('failed')] });
    expect(untouched).toMatchObject({ outcome: 'partly-done', done: ['The A'], uncertain: [], remaining: ['The B'] });
    const touched = await runOn(office(), { planner: [plan(A), patch(broken), giveUp], verifier: [judged('failed')] });
    expect(touched).toMatchObject({
      outcome: 'partly-done',
      done: ['The A'],
      uncertain: ['The B', 'B'],
      remaining: [],
    });
  });

  test('a repair that is verified makes all of it done', async () => {
    const run = await runOn(office(), { planner: [plan(A), patch(B)], verifier: [judged('failed')] });
    expect(run).toMatchObject({ outcome: 'verified', done: ['A', 'B'], uncertain: [], remaining: [] });
    expect(viewOf(run.events)!.subtasks.every(isShownDone)).toBe(true);
  });

  test.each([
    [`${'ab '.repeat(65)}Liechtenstein is missing`, /ab…$/],
    [`${'x'.repeat(194)} 1,204.50 is wrong`, /x…$/],
    [`${'。'.repeat(199)}发票没有保存`, /。…$/],
  ])('a repair’s goal is cut between words (%#)', async (observed, end) => {
    const run = await runOn(office(), {
      planner: [plan(A), act({ id: 2, code: '' })],
      verifier: [verdict('failed', observed)],
    });
    expect(run.done[1]).toMatch(end);
  });
});
