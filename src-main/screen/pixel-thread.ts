import { deviceFailure, type Failure, messageOf } from '../../src-shared/failure';
import type { Size } from '../../src-shared/geometry';
import { WorkerThread } from '../base/worker-calls';
import { workerPath } from '../base/worker-path';
import type { Capture } from '../ports/device';

const LONGEST_SIDE = 32_768;
const MOST_PIXELS = 2 ** 27;

export function checkSize(what: string, { width, height }: Size): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= LONGEST_SIDE;
  if (fits(width) && fits(height) && width * height <= MOST_PIXELS) return;
  throw deviceFailure(
    'picture-size',
    `The ${what} cannot be ${width} by ${height} pixels.`,
    `Use whole numbers from 1 to ${LONGEST_SIDE}, and at most ${MOST_PIXELS} pixels in all.`,
  );
}

export function checkCapture({ rect, pixels }: Capture): void {
  checkSize('capture', rect);
  if (pixels.length === rect.width * rect.height * 4) return;
  throw deviceFailure(
    'capture-length',
    `A capture of ${rect.width} by ${rect.height} pixels came with ${pixels.length} bytes.`,
    'Capture the screen again.',
  );
}

/** A worker thread that is started when it is needed, and again after it dies. */
export class PixelThread<Calls> {
  #thread: WorkerThread<Calls> | undefined;
  #isClosed = false;

  constructor(private readonly name: 'painter' | 'ocr') {}

  running(): WorkerThread<Calls> {
    if (this.#isClosed) throw this.#failure('it is closed');
    if (!this.#thread || this.#thread.died.aborted)
      this.#thread = new WorkerThread(workerPath(this.name), { broken: (cause) => this.#failure(cause) });
    return this.#thread;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#thread?.close();
  }

  #failure(cause: unknown): Failure {
    const message = `The ${this.name} worker failed: ${messageOf(cause).replace(/\.$/, '')}.`;
    return deviceFailure(`${this.name}-failed`, message, 'Try again, and reinstall OSCAR if it keeps happening.');
  }
}
