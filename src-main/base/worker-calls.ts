import { type ChildProcess, fork } from 'node:child_process';
import { type MessagePort, parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { Failure, messageOf, type Problem } from '../../src-shared/failure';
import { clock } from './clock';
import type { Variables } from './environment';
import { abortable } from './signals';

type Arguments<F> = F extends (...args: infer A) => unknown ? A : never;
type Answer<F> = F extends (...args: never) => infer R ? Awaited<R> : never;

/**
 * Calls the functions that the other side serves. A `Failure` crosses with its code. So does a signal that is the last
 * argument: when it aborts, the call rejects at once with its reason.
 */
export interface Caller<Calls> {
  call<N extends keyof Calls & string>(name: N, ...args: Arguments<Calls[N]>): Promise<Answer<Calls[N]>>;
}

/** What the two sides say to each other. What is thrown crosses as a `Problem`, or else as its message. */
interface Protocol {
  start(): Promise<void>;
  call(name: string, args: unknown[], signalId?: number): Promise<unknown>;
  abort(signalId: number): void;
}

interface Channel {
  post(message: object, memory: ArrayBuffer[]): void;
  on(hear: (message: unknown) => void): void;
}

const moved = new WeakMap<object, ArrayBuffer>();

/** Marks an argument, so that the other thread takes over `memory`, which it refers to, instead of a copy. */
export function moving<T extends object>(argument: T, memory: ArrayBuffer): T {
  moved.set(argument, memory);
  return argument;
}

/** One end of a channel. `broken` gives the error for whatever the other end throws that is no `Failure`. */
class Link<Calls> implements Caller<Calls> {
  readonly #rpc;
  readonly #broken: (cause: string) => Error;
  readonly #death = new AbortController();
  #lastSignalId = 0;

  constructor(channel: Channel, served: Promise<object>, broken: (cause: string) => Error) {
    this.#broken = broken;
    this.#rpc = createBirpc<Protocol, Protocol, false>(answering(served), {
      post: (message: { a?: unknown[] }) =>
        channel.post(
          message,
          (message.a ?? []).flat().flatMap((argument) => moved.get(argument as object) ?? []),
        ),
      on: (hear) => channel.on(hear),
      timeout: -1,
      proxify: false,
    });
  }

  /** Aborts when the other side has ended, with the error that calls then fail with. */
  get died(): AbortSignal {
    return this.#death.signal;
  }

  async call<N extends keyof Calls & string>(name: N, ...args: Arguments<Calls[N]>): Promise<Answer<Calls[N]>> {
    const signal = args.at(-1);
    if (signal instanceof AbortSignal) signal.throwIfAborted();
    this.died.throwIfAborted();
    if (!(signal instanceof AbortSignal)) return this.#answer(this.#rpc.$call('call', name, args));
    const id = ++this.#lastSignalId;
    return abortable(
      this.#answer<Answer<Calls[N]>>(this.#rpc.$call('call', name, args.slice(0, -1), id)),
      signal,
    ).catch((error: unknown) => {
      if (signal.aborted) void this.#rpc.$callEvent('abort', id);
      throw error;
    });
  }

  protected start(): Promise<void> {
    return this.#answer(this.#rpc.$call('start'));
  }

  protected end(death: Error): void {
    this.#death.abort(death);
    void this.#rpc.$rejectPendingCalls(({ reject }) => reject(death));
  }

  #answer<T>(reply: Promise<unknown>): Promise<T> {
    return (reply as Promise<T>).catch((thrown: Error | Problem | { cause: string }) => {
      if (thrown instanceof Error) throw thrown;
      if ('cause' in thrown) throw this.#broken(thrown.cause);
      throw new Failure(thrown.kind, thrown.code, thrown.message, thrown.remedy);
    });
  }
}

function answering(served: Promise<object>): Protocol {
  const running = new Map<number | undefined, AbortController>();
  const refuse = (error: unknown): Promise<never> =>
    Promise.reject(error instanceof Failure ? error.problem : { cause: messageOf(error) });
  served.catch(() => {});
  return {
    start: () => served.then(() => {}, refuse),
    call(name, args, signalId) {
      if (signalId !== undefined) {
        const stop = new AbortController();
        running.set(signalId, stop);
        args.push(stop.signal);
      }
      return served
        .then((calls): unknown => Reflect.apply(Reflect.get(calls, name), calls, args))
        .catch(refuse)
        .finally(() => running.delete(signalId));
    },
    abort: (signalId) => running.get(signalId)?.abort(),
  };
}

function portChannel(port: Worker | MessagePort): Channel {
  return {
    on: (hear) => void port.on('message', hear),
    post(message, memory) {
      try {
        port.postMessage(message, memory);
      } catch {
        // Memory that belongs to native code can only be copied.
        port.postMessage(message);
      }
    },
  };
}

export interface ThreadOptions extends WorkerOptions {
  /** The error for a call that threw something unforeseen (given its message), or whose thread ended (given why). */
  broken: (cause: unknown) => Error;
  /** What the thread may call in return. */
  served?: object;
}

/** A `workerPath` on a thread. It keeps the process alive only while it is being called or closed. */
export class WorkerThread<Calls> extends Link<Calls> {
  readonly #worker: Worker;
  #holds = 0;

  constructor(file: string, { broken, served = {}, ...options }: ThreadOptions) {
    const worker = new Worker(file, { execArgv: [], ...options });
    super(portChannel(worker), Promise.resolve(served), broken);
    let cause: unknown = 'its thread ended';
    this.#worker = worker.on('error', (error) => (cause = error)).on('exit', () => this.end(broken(cause)));
    worker.unref();
  }

  override call<N extends keyof Calls & string>(name: N, ...args: Arguments<Calls[N]>): Promise<Answer<Calls[N]>> {
    return this.#holding(super.call(name, ...args));
  }

  async close(): Promise<void> {
    await this.#holding(this.#worker.terminate());
  }

  #holding<T>(work: Promise<T>): Promise<T> {
    if (this.#holds++ === 0) this.#worker.ref();
    return work.finally(() => --this.#holds === 0 && this.#worker.unref());
  }
}

export interface ProcessOptions {
  /** All that it gets. It may outlive OSCAR, so leave secrets out. */
  env: Variables;
  cwd: string;
  /** It is killed when it takes longer to answer this call or, with no name, to start. */
  answerMs: (name?: string) => number;
  /** What calls fail with once it has ended. */
  death: Error;
  /** The error for a call that threw something unforeseen. */
  broken: (message: string) => Error;
}

/** A `workerPath` in a process of its own, where it may block or crash. */
export class WorkerProcess<Calls> extends Link<Calls> {
  /** If this rejects, the process is killed, and every call fails in the same way. */
  readonly started: Promise<void>;
  readonly exited: Promise<void>;
  readonly #child: ChildProcess;
  readonly #answerMs: ProcessOptions['answerMs'];

  constructor(file: string, { env, cwd, answerMs, death, broken }: ProcessOptions) {
    const child = fork(file, {
      // Under Electron the executable is Electron itself.
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      cwd,
      // Neither ctrl+c nor OSCAR's own end may stop it before it has tidied up.
      detached: true,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const post = (message: object): unknown =>
      child.connected && child.send(message, (error) => error && child.kill('SIGKILL'));
    super({ post, on: (hear) => void child.on('message', hear) }, Promise.resolve({}), broken);
    this.#child = child;
    this.#answerMs = answerMs;
    this.exited = new Promise((resolve) => {
      const end = (): void => resolve(this.end(death));
      child.on('exit', end).on('error', end);
    });
    this.started = this.#within(answerMs(), this.start());
    this.started.catch(() => this.kill());
  }

  override async call<N extends keyof Calls & string>(
    name: N,
    ...args: Arguments<Calls[N]>
  ): Promise<Answer<Calls[N]>> {
    await this.started;
    return this.#within(this.#answerMs(name), super.call(name, ...args));
  }

  kill(): void {
    // Whoever waits for its end must not exit first, even after it was abandoned.
    this.#child.ref();
    this.#child.kill('SIGKILL');
  }

  /** The process finds itself orphaned, and goes on until it sees fit to end. It no longer keeps this one alive. */
  abandon(): void {
    if (this.#child.connected) this.#child.disconnect();
    this.#child.unref();
  }

  #within<T>(ms: number, work: Promise<T>): Promise<T> {
    const timer = clock.after(ms, () => this.kill());
    return work.finally(() => timer.cancel());
  }
}

/** A `WorkerThread`'s own side. Gives the way to call what its parent serves. */
export function serveThread<ParentCalls = object>(calls: object): Caller<ParentCalls> {
  if (!parentPort) throw new Error('This is not a worker thread.');
  return new Link(portChannel(parentPort), Promise.resolve(calls), (cause) => new Error(cause));
}

/** A `WorkerProcess`'s own side. `orphaned` runs once it has started and the parent has gone, however that came about. */
export function serveProcess<Calls extends object>(start: () => Promise<Calls & { orphaned(): void }>): void {
  const post = (message: object): unknown => process.connected && process.send?.(message, undefined, {}, () => {});
  const starting = start();
  new Link({ post, on: (hear) => void process.on('message', hear) }, starting, (cause) => new Error(cause));
  const leave = (): void =>
    void starting.then(
      (calls) => calls.orphaned(),
      () => process.exit(1),
    );
  if (process.connected) process.on('disconnect', leave);
  else leave();
}
