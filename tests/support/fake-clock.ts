import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import { beforeAll } from 'vitest';

const realTimeout = timers.setTimeout;
let now = 0;
let sleepers: { at: number; wake(): void }[] = [];
let ticking: NodeJS.Immediate | NodeJS.Timeout | undefined;

/** The scripts that compute on another thread. If time ran on meanwhile, a busy machine would use up their time-outs. */
const computing = new Set<object>();

export function standStillFor(script: object): void {
  computing.add(script);
}

export function goOnAfter(script: object): void {
  computing.delete(script);
  ticking ??= setImmediate(tick);
}

function tick(): void {
  ticking = undefined;
  if (computing.size > 0 || sleepers.length === 0) return;
  // Nor may a slow disk use them up.
  if (process.getActiveResourcesInfo().some((name) => /^(FSReq|CloseReq)/.test(name))) {
    ticking = setTimeout(tick);
    return;
  }
  const next = sleepers.sort((a, b) => a.at - b.at).shift()!;
  now = Math.max(now, next.at);
  ticking = setImmediate(tick);
  next.wake();
}

/** Waits in simulated time. */
export function elapse(ms = 0, _value?: unknown, { signal }: { signal?: AbortSignal } = {}): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const leave = (): void => {
      sleepers = sleepers.filter((other) => other !== sleeper);
      reject(signal?.reason as Error);
    };
    const sleeper = { at: now + ms, wake: () => (signal?.removeEventListener('abort', leave), resolve()) };
    sleepers.push(sleeper);
    signal?.addEventListener('abort', leave);
    ticking ??= setImmediate(tick);
  });
}

/**
 * From now to the end of this test file, time jumps to the next wait whenever the process has nothing else to do. The
 * product's time-outs keep their real values, and cost nothing. It takes over `performance.now` and the `setTimeout` of
 * `node:timers/promises`, which Vitest's own fake timers do not reach.
 */
export function simulateTime(): void {
  if (timers.setTimeout !== realTimeout) return;
  now = performance.now();
  // No two readings are the same, as the product asks what came after what.
  performance.now = () => (now += 0.001);
  timers.setTimeout = elapse as typeof realTimeout;
  syncBuiltinESMExports();
}

/** For a file that waits outside `runOn`, which simulates time by itself. */
export function useSimulatedTime(): void {
  beforeAll(simulateTime);
}

export function restoreTime(): void {
  sleepers = [];
  computing.clear();
  Reflect.deleteProperty(performance, 'now');
  timers.setTimeout = realTimeout;
  syncBuiltinESMExports();
}
