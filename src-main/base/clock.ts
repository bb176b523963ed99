export interface Timer {
  cancel(): void;
  /** Begins its time anew, also after it has fired. */
  restart(): void;
  /** It no longer keeps the process alive. */
  unref(): Timer;
}

/** All time in the main process comes from here, so that a test can run it forward. */
export const clock = {
  /** Milliseconds that only go up, for deadlines and for what came after what. */
  now: (): number => performance.now(),

  /** Milliseconds since 1970, for what is stored or shown. */
  date: (): number => Date.now(),

  after: (ms: number, fire: () => void): Timer => timerOf(setTimeout(fire, Math.max(0, ms))),

  every: (ms: number, fire: () => void): Timer => timerOf(setInterval(fire, ms)),

  /** On an abort it throws the signal's own reason. */
  sleep: (ms: number, signal?: AbortSignal): Promise<void> =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => (timer.cancel(), reject(signal?.reason));
      const timer = clock.after(ms, () => (signal?.removeEventListener('abort', abort), resolve()));
      signal?.addEventListener('abort', abort, { once: true });
    }),

  /** A signal that aborts with a `TimeoutError`. It keeps no process alive. */
  timeout(ms: number): AbortSignal {
    const timeUp = new AbortController();
    clock.after(ms, () => timeUp.abort(new DOMException('The time ran out.', 'TimeoutError'))).unref();
    return timeUp.signal;
  },
};

function timerOf(handle: NodeJS.Timeout): Timer {
  const timer: Timer = {
    cancel: () => clearTimeout(handle),
    restart: () => void handle.refresh(),
    unref: () => (handle.unref(), timer),
  };
  return timer;
}
