import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import { afterAll, beforeAll, vi } from 'vitest';
import { Sandbox } from '../../src-main/actions/sandbox';

let now = 0;
let sleepers: { at: number; wake(): void }[] = [];
let ticking: NodeJS.Timeout | undefined;
const computing = new Set<object>();

function tick(): void {
  ticking = undefined;
  if (computing.size > 0) return;
  const next = sleepers.sort((a, b) => a.at - b.at).shift();
  if (!next) return;
  now = Math.max(now, next.at);
  next.wake();
  ticking = setTimeout(tick);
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
    ticking ??= setTimeout(tick);
  });
}

/** A script computes on another thread. If time ran on meanwhile, a busy machine would use up the script's time-outs. */
function standStillForScripts(): void {
  // oxlint-disable-next-line typescript/unbound-method
  const { run } = Sandbox.prototype;
  vi.spyOn(Sandbox.prototype, 'run').mockImplementation(function (this: Sandbox, body, before, handle, ...rest) {
    const script = {};
    const rests = (): void => {
      computing.delete(script);
      ticking ??= setTimeout(tick);
    };
    const answer: typeof handle = async (...call) => {
      rests();
      const reply = await handle(...call);
      computing.add(script);
      return reply;
    };
    computing.add(script);
    return run.call(this, body, before, answer, ...rest).finally(rests);
  });
}

/**
 * For this file, time jumps to the next wait whenever the process has nothing else to do. The product's time-outs keep
 * their real values, and cost a millisecond each. Vitest's own fake timers do not reach `node:timers/promises`.
 */
export function useSimulatedTime(): void {
  beforeAll(() => {
    // No two readings are the same, as the product asks what came after what.
    performance.now = () => (now += 0.001);
    vi.spyOn(timers, 'setTimeout').mockImplementation(elapse as typeof timers.setTimeout);
    syncBuiltinESMExports();
    standStillForScripts();
  });
  afterAll(() => {
    Reflect.deleteProperty(performance, 'now');
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
}
