import { describe, expect, test } from 'vitest';
import type { Step } from '../../src-shared/action';
import type { EventBody, RunEvent } from '../../src-shared/events';
import type { CheckResult, Subtask } from '../../src-shared/plan';
import { fold, viewOf } from '../../src-shared/view';

const STARTED: EventBody = {
  type: 'run.started',
  instruction: 'Go',
  mode: 'guarded',
  conversationId: 'r',
  attachments: [],
};
const usage = { inputTokens: 10, outputTokens: 2, cacheReadTokens: 0, cacheWriteTokens: 0 };
const failed: CheckResult = { status: 'failed', expected: 'Saved', observed: 'Error', method: 'tree' };

/** One event a second. */
const stamped = (bodies: EventBody[]) => bodies.map((body, at) => ({ ...body, runId: 'r', at: at * 1000 }) as RunEvent);
const after = (...bodies: EventBody[]) => viewOf(stamped([STARTED, ...bodies]))!;
const subtask = (id: number): Subtask => ({ id, goal: `Goal ${id}`, doneWhen: '', status: 'pending', attempts: 0 });
const plan = (...ids: number[]): EventBody => ({ type: 'plan', subtasks: ids.map(subtask) });
const script = (subtaskId: number, code = 'x'): EventBody => ({ type: 'script.started', subtaskId, code });
const step = (id: number, subtaskId = 1): Step => ({ id, subtaskId, action: { verb: 'press', text: 'a' } });
const sent = (id: number, subtaskId = 1): EventBody[] => [
  { type: 'step.started', step: step(id, subtaskId) },
  { type: 'step.finished', step: step(id, subtaskId), status: 'sent' },
];
const frame = (id: string): EventBody => ({
  type: 'frame',
  frame: { id, screen: { x: 0, y: 0, width: 1, height: 1 }, image: { width: 1, height: 1 }, marks: [] },
});

describe('the view of a run', () => {
  test('gives each step the frame before it and the next frame after it', () => {
    const view = after(frame('a'), plan(1), script(1), ...sent(1), ...sent(2), ...sent(3), frame('b'), ...sent(4));
    const pictures = view.subtasks[0]!.scripts[0]!.steps.map(({ before, after }) => `${before?.id}-${after?.id}`);
    expect(pictures).toEqual(['a-b', 'a-b', 'a-b', 'b-undefined']);
  });

  test('gives a script the time of the call that wrote it, and a step the timings of the frame before it', () => {
    const written = (waits: number, ...codes: string[]): EventBody[] => [
      { type: 'model.started', purpose: 'plan' },
      ...Array<EventBody>(waits).fill({ type: 'model.text', channel: 'reply', text: '.' }),
      { type: 'model.finished', usage, cost: 0 },
      { type: 'plan', subtasks: codes.map((code, index) => ({ ...subtask(index + 1), code })) },
    ];
    const timings = { treeMs: 30, captureMs: 20 };
    const first = [...written(0, 'a', 'b'), { ...frame('a'), timings }, script(1), ...sent(1)];
    const view = after(...first, ...written(4, 'c', 'b'), frame('b'), script(1), ...sent(2), script(2));
    const scripts = view.subtasks.flatMap((one) => one.scripts);
    expect(scripts.map(({ modelMs }) => modelMs)).toEqual([1000, 5000, 1000]);
    expect(scripts.flatMap(({ steps }) => steps.map((one) => one.timings))).toEqual([timings, undefined]);
  });

  test('lists a skipped step without counting it', () => {
    const view = after(plan(1), script(1), { type: 'step.finished', step: step(1), status: 'skipped' }, ...sent(2));
    expect(view.subtasks[0]!.scripts[0]!.steps.map(({ status }) => status)).toEqual(['skipped', 'sent']);
    expect(view.totals.steps).toBe(1);
  });

  test('keeps each attempt with its check, also once the subtask has left the plan', () => {
    const view = after(
      plan(1, 2),
      script(1, 'first'),
      { type: 'verified', subtaskId: 1, result: failed },
      script(1, 'second'),
      plan(3),
    );
    expect(view.subtasks.map(({ id }) => id)).toEqual([3]);
    expect(view.dropped).toMatchObject([
      { id: 1, result: failed, scripts: [{ code: 'first', check: failed }, { code: 'second' }] },
    ]);
  });

  test('gives a log to the script that is running, wherever its subtask stands in the plan', () => {
    const view = after(plan(1), script(1), plan(2, 1), script(2), { type: 'script.log', text: 'here' });
    expect(view.subtasks.map(({ scripts }) => scripts[0]!.logs)).toEqual([['here'], []]);
  });

  test('keeps the latest status of each item', () => {
    const item = (key: string, status: 'started' | 'passed'): EventBody => ({
      type: 'item',
      subtaskId: 1,
      key,
      status,
    });
    const view = after(plan(1), item('a', 'started'), item('b', 'started'), item('a', 'passed'));
    expect(view.subtasks[0]!.items).toEqual([
      { key: 'a', status: 'passed' },
      { key: 'b', status: 'started' },
    ]);
  });

  test('forgets what was streamed before a retry', () => {
    const text = (piece: string): EventBody => ({ type: 'model.text', channel: 'reply', text: piece });
    const view = after(
      { type: 'model.started', purpose: 'plan' },
      text('lost'),
      { type: 'model.retrying', reason: 'Overloaded', waitMs: 1 },
      text('Hel'),
      text('lo'),
      { type: 'model.finished', usage, cost: 0.1 },
    );
    expect(view.messages.map((message) => message.text)).toEqual(['Hello']);
  });

  test('does not know the cost once one call had no price', () => {
    const call = (cost: number | null): EventBody => ({ type: 'model.finished', usage, cost });
    expect(after(call(0.25), call(0.5)).totals).toMatchObject({ calls: 2, cost: 0.75, usage: { inputTokens: 20 } });
    expect(after(call(0.25), call(null), call(0.5)).totals.cost).toBeNull();
  });

  test('moves a request to the exchanges with its answer, and does not count the wait as work', () => {
    const request = { kind: 'question' as const, text: 'Which?', options: [] };
    const asked: EventBody[] = [
      { type: 'state', state: 'Plan' },
      { type: 'request', requestId: 7, request },
    ];
    expect(after(...asked, { type: 'request.closed', requestId: 6 }).request?.requestId).toBe(7);
    const view = after(...asked, { type: 'request.closed', requestId: 7, answer: { kind: 'reply', text: 'That' } });
    expect(view.request).toBeUndefined();
    expect(view.exchanges).toMatchObject([{ request, answer: { text: 'That' } }]);
    expect(view.totals.stateMs.Plan).toBe(1000);
  });

  test('leaves the earlier view alone, and shares what an event did not touch', () => {
    const before = after(plan(1, 2), script(1), ...sent(1), frame('a'), script(2), ...sent(2, 2));
    const copy = structuredClone(before);
    const next = stamped([...sent(3, 2), frame('b')]).reduce(fold, before);
    expect(before).toEqual(copy);
    expect(next.subtasks[0]).toBe(before.subtasks[0]);
  });

  test('is undefined for a record without its first event', () => {
    expect(viewOf(stamped([plan(1)]))).toBeUndefined();
  });
});
