import { deviceFailure, type Failure } from '../../../src-shared/failure';
import type { Variables } from '../../base/environment';
import { WorkerProcess } from '../../base/worker-calls';
import { workerPath } from '../../base/worker-path';

/** A worker may outlive OSCAR, so it gets only what it needs to reach the display, and no secrets. */
const PASSED_ON = ['DISPLAY', 'XAUTHORITY', 'HOME', 'XDG_RUNTIME_DIR', 'LD_LIBRARY_PATH'];
const ANSWER_MS = 20_000;

/** `death` is what calls fail with once the process has ended. */
export function startWorker<Calls>(name: string, env: Variables, death: Failure): WorkerProcess<Calls> {
  return new WorkerProcess(workerPath(name), {
    env: Object.fromEntries(PASSED_ON.map((variable) => [variable, env[variable]])),
    cwd: '/',
    answerMs: () => ANSWER_MS,
    death,
    broken: (message) => deviceFailure('input-broken', message, 'Run "oscar doctor".'),
  });
}
