import { type ChildProcess, fork } from 'node:child_process';
import { tmpdir } from 'node:os';
import { Failure, messageOf, type Problem } from '../../../src-shared/failure';
import { PATIENT_MS } from '../../ports/coverage';
import { workerPath } from '../../base/worker-path';
import { deviceClosed } from '../failures';
import type { Services } from './services';
import type { Env } from './system';

const ANSWER_MS = 30_000;
const LEAVE_MS = 8000;
/** A helper starts applications, which must inherit no secret. */
const WITHHELD = /^(OSCAR_|ANTHROPIC_|ELECTRON_|NODE_OPTIONS$)/i;

type Name = keyof Services;
type Answer<N extends Name> = Promise<Awaited<ReturnType<Services[N]>>>;

/** Runs services apart from the main thread. One that has died is replaced by the next call. */
export interface Helper {
  call<N extends Name>(name: N, ...args: Parameters<Services[N]>): Answer<N>;
  /** Sends later calls to a new process. The old one ends once it has answered. */
  renew(): void;
  close(): Promise<void>;
}

interface Reply {
  id: number;
  answer?: unknown;
  problem?: Problem;
}

export function processHelper(worker: string, env: Env): Helper {
  const living = new Set<HelperProcess>();
  let current: HelperProcess | undefined;
  let isClosed = false;
  return {
    async call<N extends Name>(name: N, ...args: Parameters<Services[N]>): Answer<N> {
      if (isClosed) throw deviceClosed();
      if (!current?.isAlive) {
        const started = (current = new HelperProcess(worker, env));
        living.add(started);
        void started.exited.then(() => living.delete(started));
      }
      return (await current.ask(name, args)) as Awaited<Answer<N>>;
    },
    renew() {
      current?.retire();
      current = undefined;
    },
    async close() {
      isClosed = true;
      await Promise.all([...living].map((one) => one.dismiss()));
    },
  };
}

class HelperProcess {
  readonly exited: Promise<void>;
  isAlive = true;
  readonly #process: ChildProcess;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #lastId = 0;
  #isRetired = false;

  constructor(worker: string, env: Env) {
    const kept = Object.entries(env).filter(([name]) => !WITHHELD.test(name));
    this.#process = fork(workerPath(worker), {
      // Under Electron the executable is Electron itself. Each question that an application ignores keeps a thread.
      env: { ...Object.fromEntries(kept), ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: '32' },
      execArgv: [],
      cwd: tmpdir(),
      // Neither ctrl+c nor OSCAR's own end may stop it before it has let go of its keys.
      detached: true,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#process.on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply));
    this.exited = new Promise((resolve) => {
      const end = (): void => {
        this.isAlive = false;
        const message = 'The process through which OSCAR reaches the desktop has ended.';
        const problem: Problem = { kind: 'device', code: 'helper-ended', message, remedy: 'Run "oscar doctor".' };
        for (const [id, settle] of this.#waiting) settle({ id, problem });
        resolve();
      };
      this.#process.on('exit', end).on('error', end);
    });
  }

  ask(name: string, args: unknown[]): Promise<unknown> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.#kill(), name === 'tree' ? PATIENT_MS + ANSWER_MS : ANSWER_MS);
      this.#waiting.set(id, ({ answer, problem }) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (this.#isRetired) this.retire();
        if (problem) reject(new Failure(problem.kind, problem.code, problem.message, problem.remedy));
        else resolve(answer);
      });
      this.#process.send({ id, name, args }, (error) => error && this.#kill());
    });
  }

  retire(): void {
    this.#isRetired = true;
    if (this.#waiting.size === 0) this.#kill();
  }

  async dismiss(): Promise<void> {
    if (this.#isRetired) this.#kill();
    else if (this.#process.connected) this.#process.disconnect();
    const timer = setTimeout(() => this.#kill(), LEAVE_MS);
    await this.exited;
    clearTimeout(timer);
  }

  #kill(): void {
    this.#process.kill('SIGKILL');
  }
}

/** The helper's own side. */
export function serve(start: () => Promise<Services>): void {
  // An Electron application that inherited this would start as Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const starting = start().catch((error: unknown) => {
    const message = `OSCAR's native libraries cannot be loaded (${messageOf(error).split('\n')[0]}).`;
    throw new Failure('setup', 'no-native', message, 'Install OSCAR again on this machine.');
  });
  starting.catch(() => {});
  const send = (reply: Reply): unknown => process.connected && process.send?.(reply, undefined, {}, () => {});
  process.on('message', ({ id, name, args }: { id: number; name: Name; args: unknown[] }) => {
    starting
      .then((services): unknown => Reflect.apply(services[name], services, args))
      .then(
        (answer) => send({ id, answer }),
        (error: unknown) => {
          const broken = { code: 'native-broken' as const, message: messageOf(error), remedy: 'Run "oscar doctor".' };
          send({ id, problem: error instanceof Failure ? error.problem : { kind: 'device', ...broken } });
        },
      );
  });
  // An ordinary exit would wait for the threads that a frozen application keeps.
  const exit = (): unknown => process.kill(process.pid, 'SIGKILL');
  const leave = (): void => void starting.then((services) => services.tidy()).then(exit, exit);
  if (process.connected) process.on('disconnect', leave);
  else leave();
}
