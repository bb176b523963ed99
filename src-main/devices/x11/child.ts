import { type ChildProcess, fork } from 'node:child_process';
import { Failure, messageOf, type Problem } from '../../../src-shared/failure';
import { clock } from '../../base/clock';
import type { Variables } from '../../base/environment';
import { workerPath } from '../../base/worker-path';

/** A child may outlive OSCAR, so it gets only what it needs to reach the display, and no secrets. */
const PASSED_ON = ['DISPLAY', 'XAUTHORITY', 'HOME', 'XDG_RUNTIME_DIR', 'LD_LIBRARY_PATH'];
const ANSWER_MS = 20_000;
/** The child answers this by itself once it has started. */
const STARTED = 0;

interface Reply {
  id: number;
  answer?: unknown;
  problem?: Problem;
}

/** A worker in a process of its own, which answers requests. */
export class Child<Request> {
  readonly started: Promise<unknown>;
  readonly exited: Promise<void>;
  readonly #process: ChildProcess;
  readonly #death = new AbortController();
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #lastId = STARTED;

  /** `death` is what requests fail with once the process has ended. */
  constructor(worker: string, env: Variables, death: Failure) {
    this.#process = fork(workerPath(worker), {
      // Under Electron the executable is Electron itself.
      env: { ...Object.fromEntries(PASSED_ON.map((name) => [name, env[name]])), ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      cwd: '/',
      // Ctrl+C in a terminal must not end it before it has tidied up.
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#process.on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply));
    this.exited = new Promise((resolve) => {
      const end = (): void => {
        this.#death.abort(death);
        for (const [id, settle] of this.#waiting) settle({ id, problem: death.problem });
        resolve();
      };
      this.#process.on('exit', end).on('error', end);
    });
    this.started = this.#replyTo(STARTED);
    this.started.catch(() => this.kill());
  }

  get died(): AbortSignal {
    return this.#death.signal;
  }

  async ask(request: Request): Promise<unknown> {
    await this.started;
    this.died.throwIfAborted();
    const id = ++this.#lastId;
    this.#process.send({ id, request }, (error) => error && this.kill());
    return this.#replyTo(id);
  }

  kill(): void {
    this.#process.kill('SIGKILL');
  }

  /** The child goes on until it sees fit to end, and no longer keeps this process alive. */
  abandon(): void {
    if (this.#process.connected) this.#process.disconnect();
    this.#process.unref();
  }

  #replyTo(id: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const timer = clock.after(ANSWER_MS, () => this.kill());
      this.#waiting.set(id, ({ answer, problem }) => {
        timer.cancel();
        this.#waiting.delete(id);
        if (problem) reject(new Failure(problem.kind, problem.code, problem.message, problem.remedy));
        else resolve(answer);
      });
    });
  }
}

interface Worker<Request> {
  answer(request: Request): Promise<unknown>;
  /** The parent has gone, however that came about. */
  orphaned(): void;
}

/** The child's side. */
export function serve<Request>(start: () => Promise<Worker<Request>>): void {
  const reply = (id: number, work: Promise<unknown>): void => {
    const send = (message: Reply): unknown => process.connected && process.send?.(message, undefined, {}, () => {});
    work.then(
      (answer) => send({ id, answer }),
      (error: unknown) => {
        const failure = error instanceof Failure ? error : undefined;
        const problem = { code: 'input-broken' as const, message: messageOf(error), remedy: 'Run "oscar doctor".' };
        send({ id, problem: failure?.problem ?? { kind: 'device', ...problem } });
      },
    );
  };
  const starting = start().then((worker) => {
    process.on('message', ({ id, request }: { id: number; request: Request }) => reply(id, worker.answer(request)));
    if (process.connected) process.on('disconnect', () => worker.orphaned());
    else worker.orphaned();
  });
  reply(STARTED, starting);
}
