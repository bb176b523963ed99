import { isMainThread } from 'node:worker_threads';
import { moving, serveProcess, serveThread } from '../../src-main/base/worker-calls';
import { Failure } from '../../src-shared/failure';

let aborts = 0;
const calls = {
  echo: (value: unknown) => value,
  variables: () => process.env,
  fail(): void {
    throw new Failure('script', 'not-found', 'It is not there.', 'Look again.');
  },
  break(): void {
    throw new TypeError('Oops.');
  },
  hang: () => new Promise<void>(() => {}),
  wait: (signal: AbortSignal) =>
    new Promise<number>((resolve) => (signal.aborted ? resolve(++aborts) : (signal.onabort = () => resolve(++aborts)))),
  aborts: () => aborts,
  crash: () => new Promise<void>(() => setImmediate(() => calls.break())),
  askBack: (bytes: Uint8Array) => parent?.call('count', moving(bytes, bytes.buffer as ArrayBuffer)),
};
export type Echo = typeof calls;

const parent = isMainThread ? undefined : serveThread<{ count(bytes: Uint8Array): number }>(calls);
if (isMainThread) {
  serveProcess<Echo>(async () => {
    if (process.env.REFUSE) calls.fail();
    return { ...calls, orphaned: () => process.exit() };
  });
  // Only `orphaned` or a kill ends it.
  setInterval(() => {}, 1000);
}
