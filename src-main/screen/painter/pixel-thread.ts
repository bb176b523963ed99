import { parentPort, Worker } from 'node:worker_threads';
import { Failure, messageOf } from '../../../src-shared/failure';
import type { Size } from '../../../src-shared/geometry';
import type { Capture } from '../../ports/device';
import { workerPath } from '../../base/worker-path';

type Request<Job> = { id: number; job: Job } | { id: number; cancel: true };
type Reply<Result> = { id: number; result: Result } | { id: number; error: string };

const LONGEST_SIDE = 32_768;
const MOST_PIXELS = 2 ** 27;

export function checkSize(what: string, { width, height }: Size): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= LONGEST_SIDE;
  if (fits(width) && fits(height) && width * height <= MOST_PIXELS) return;
  throw new Failure(
    'device',
    'picture-size',
    `The ${what} cannot be ${width} by ${height} pixels.`,
    `Use whole numbers from 1 to ${LONGEST_SIDE}, and at most ${MOST_PIXELS} pixels in all.`,
  );
}

export function checkCapture({ rect, pixels }: Capture): void {
  checkSize('capture', rect);
  if (pixels.length === rect.width * rect.height * 4) return;
  throw new Failure(
    'device',
    'capture-length',
    `A capture of ${rect.width} by ${rect.height} pixels came with ${pixels.length} bytes.`,
    'Capture the screen again.',
  );
}

/** A worker thread that is started again after it dies, and keeps the process alive only while it has work. */
export class PixelThread<Job, Result> {
  readonly #name: 'painter' | 'ocr';
  readonly #waiting = new Map<number, (outcome: { result: Result } | { reason: unknown }) => void>();
  #worker: Worker | undefined;
  #lastId = 0;
  #closed = false;

  constructor(name: 'painter' | 'ocr') {
    this.#name = name;
  }

  start(): Worker {
    if (this.#worker) return this.#worker;
    const worker = new Worker(workerPath(this.#name), { execArgv: [] });
    let cause = 'its thread ended';
    worker.on('message', (reply: Reply<Result>) => {
      this.#waiting.get(reply.id)?.('result' in reply ? reply : { reason: this.#failure(reply.error) });
    });
    worker.on('error', (error) => (cause = messageOf(error)));
    worker.on('exit', () => {
      this.#worker = undefined;
      for (const settle of this.#waiting.values()) settle({ reason: this.#failure(cause) });
    });
    worker.unref();
    return (this.#worker = worker);
  }

  /** The thread takes over `memory`, which the job refers to. */
  run(job: Job, memory: ArrayBuffer, signal?: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#closed) throw this.#failure('it is closed');
      const worker = this.start();
      const id = ++this.#lastId;
      const request: Request<Job> = { id, job };
      try {
        worker.postMessage(request, [memory]);
      } catch {
        // Memory that belongs to native code can only be copied.
        worker.postMessage(request);
      }
      const abort = (): void => {
        worker.postMessage({ id, cancel: true } satisfies Request<Job>);
        this.#waiting.get(id)?.({ reason: signal?.reason });
      };
      signal?.addEventListener('abort', abort);
      worker.ref();
      this.#waiting.set(id, (outcome) => {
        signal?.removeEventListener('abort', abort);
        this.#waiting.delete(id);
        if (this.#waiting.size === 0 && !this.#closed) worker.unref();
        if ('result' in outcome) resolve(outcome.result);
        else reject(outcome.reason);
      });
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#worker?.terminate();
  }

  #failure(cause: string): Failure {
    return new Failure(
      'device',
      `${this.#name}-failed`,
      `The ${this.#name} worker failed: ${cause.replace(/\.$/, '')}.`,
      'Try again, and reinstall OSCAR if it keeps happening.',
    );
  }
}

/** The thread's side of a `PixelThread`. */
export function serve<Job, Result>(work: (job: Job, signal: AbortSignal) => Promise<Result>): void {
  const running = new Map<number, AbortController>();
  const answer = (reply: Reply<Result>): void => {
    running.delete(reply.id);
    parentPort?.postMessage(reply);
  };
  parentPort?.on('message', (request: Request<Job>) => {
    const { id } = request;
    if ('cancel' in request) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    work(request.job, controller.signal).then(
      (result) => answer({ id, result }),
      (error: unknown) => answer({ id, error: messageOf(error) }),
    );
  });
}
