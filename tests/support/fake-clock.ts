import { beforeAll } from 'vitest';
import { clock } from '../../src-main/base/clock';

const real = { ...clock };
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
export function elapse(ms = 0, signal?: AbortSignal): Promise<void> {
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
 * From now to the end of this test file, the clock jumps to the next sleeper whenever the process has nothing else to
 * do. The product's time-outs keep their real values, and cost nothing. Its timers stay in real time, as they watch over
 * real threads and sockets.
 */
export function simulateTime(): void {
  if (clock.sleep === elapse) return;
  now = clock.now();
  // No two readings are the same, as the product asks what came after what.
  clock.now = () => (now += 0.001);
  clock.sleep = elapse;
}

/** For a file that waits outside `runOn`, which simulates time by itself. */
export function useSimulatedTime(): void {
  beforeAll(simulateTime);
}

export function restoreTime(): void {
  sleepers = [];
  computing.clear();
  Object.assign(clock, real);
}
