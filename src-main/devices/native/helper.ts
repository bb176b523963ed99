import { tmpdir } from 'node:os';
import { deviceFailure } from '../../../src-shared/failure';
import type { Variables } from '../../base/environment';
import { Progress } from '../../base/progress';
import { type Caller, WorkerProcess } from '../../base/worker-calls';
import { workerPath } from '../../base/worker-path';
import { PATIENT_MS } from '../../ports/coverage';
import { deviceClosed } from '../failures';
import type { Services } from './services';

const ANSWER_MS = 30_000;
const LEAVE_MS = 8000;
/** A helper starts applications, which must inherit no secret. */
const WITHHELD = /^(OSCAR_|ANTHROPIC_|ELECTRON_|NODE_OPTIONS$)/i;
const ENDED = 'The process through which OSCAR reaches the desktop has ended.';
const REMEDY = 'Run "oscar doctor".';

/** Runs services apart from the main thread. One that has died is replaced by the next call. */
export interface Helper extends Caller<Services> {
  /** Sends later calls to a new process. The old one ends once it has answered. */
  renew(): void;
  close(): Promise<void>;
}

export function processHelper(worker: string, env: Variables): Helper {
  const living = new Set<WorkerProcess<Services>>();
  let current: { child: WorkerProcess<Services>; answered?: Promise<void> } | undefined;
  let isClosed = false;
  return {
    async call(name, ...args) {
      if (isClosed) throw deviceClosed();
      if (!current || current.child.died.aborted) {
        const { child } = (current = { child: start(worker, env) });
        living.add(child);
        void child.exited.then(() => living.delete(child));
      }
      const answer = current.child.call(name, ...args);
      current.answered = Promise.allSettled([current.answered, answer]).then(() => {});
      return answer;
    },
    renew() {
      const old = current;
      current = undefined;
      void old?.answered?.then(() => old.child.kill());
    },
    async close() {
      isClosed = true;
      current?.child.abandon();
      for (const child of living) if (child !== current?.child) child.kill();
      const exited = Promise.all([...living].map((child) => child.exited));
      await Progress.within(LEAVE_MS).race(exited, () => current?.child.kill());
      await exited;
    },
  };
}

function start(worker: string, env: Variables): WorkerProcess<Services> {
  const kept = Object.entries(env).filter(([name]) => !WITHHELD.test(name));
  return new WorkerProcess(workerPath(worker), {
    // Each question that an application ignores keeps a thread.
    env: { ...Object.fromEntries(kept), UV_THREADPOOL_SIZE: '32' },
    cwd: tmpdir(),
    answerMs: (name) => (name === 'tree' ? PATIENT_MS + ANSWER_MS : ANSWER_MS),
    death: deviceFailure('helper-ended', ENDED, REMEDY),
    broken: (message) => deviceFailure('native-broken', message, REMEDY),
  });
}
