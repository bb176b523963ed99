import { getEventListeners } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Progress } from '../../../src-main/base/progress';
import { restoreTime } from '../../support/fake-clock';

const never = new Promise<never>(() => {});

beforeEach(() => (restoreTime(), void vi.useFakeTimers()));
afterEach(() => void vi.useRealTimers());

test('a part ends no later than the whole', async () => {
  const whole = Progress.within(1000);
  await vi.advanceTimersByTimeAsync(600);
  expect([whole.within(5000).remaining, whole.within(100).remaining]).toEqual([400, 100]);
});

test('it asks until something holds, or the time is over', async () => {
  let asked = 0;
  const results = [
    Progress.within(60_000).until(() => ++asked === 3, 1000),
    Progress.within(60_000).until(() => false, 1000),
  ];
  await vi.advanceTimersByTimeAsync(61_000);
  expect([await Promise.all(results), asked]).toEqual([[true, false], 3]);
});

test('work that is late is left behind, or stopped', async () => {
  const late = new Error('late');
  const progress = Progress.within(1000);
  const results = Promise.allSettled([
    progress.race(Promise.resolve('done'), () => 'late'),
    progress.race(never, () => 'late'),
    progress.limit((signal) => new Progress(signal).sleep(5000), late),
  ]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await results).toMatchObject([{ value: 'done' }, { value: 'late' }, { reason: late }]);
  expect(vi.getTimerCount()).toBe(0);
});

test('a stop ends every wait with its own reason, and leaves nothing behind', async () => {
  const stop = new AbortController();
  const reason = new Error('stopped');
  const progress = Progress.within(1000, stop.signal);
  const waits = Promise.allSettled([progress.sleep(500), progress.until(() => false), progress.race(never, () => {})]);
  stop.abort(reason);
  expect(await waits).toEqual(Array(3).fill({ status: 'rejected', reason }));
  expect([vi.getTimerCount(), getEventListeners(stop.signal, 'abort')]).toEqual([0, []]);
});
