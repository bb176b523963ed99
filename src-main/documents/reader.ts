import { once } from 'node:events';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Failure } from '../../src-shared/failure';
import { clock } from '../base/clock';
import type { Capture } from '../ports/device';
import type { Documents } from '../ports/documents';
import type { TextReader } from '../ports/pictures';
import { workerPath } from '../base/worker-path';
import { codeOf } from '../base/disk';
import type { answer, Job, Reply } from './answer';
import { MAX_MEMORY_MB, MAX_SECONDS, tooLarge } from './limits';
import type { Recognise } from './scan';
import type { Row } from './table';

type Answer = (...job: [...Parameters<typeof answer>, signal: AbortSignal]) => Promise<Reply>;

/** `ocr` reads scans and photos. Each file is read on a thread of its own, unless `ask` is given. */
export function openDocuments(ocr: Pick<TextReader, 'read'>, ask: Answer = inWorker): Documents {
  async function piecesOf(job: Job, signal: AbortSignal): Promise<string[]> {
    signal.throwIfAborted();
    const reply = await ask(job, (capture) => ocr.read(capture, signal), signal);
    if ('pieces' in reply) return reply.pieces;
    const { code, message, remedy } = reply.problem;
    throw new Failure('script', code, `${job.path} ${message}`, remedy);
  }

  return {
    readText: async (path, signal, options) => (await piecesOf({ path, as: 'text', options }, signal)).join(''),
    async readTable(path, signal, options) {
      const rows: Row[] = [];
      for (const piece of await piecesOf({ path, as: 'rows', options }, signal)) {
        rows.push(...(JSON.parse(piece) as Row[]));
        await yieldTurn();
      }
      return rows;
    },
  };
}

async function inWorker(job: Job, recognise: Recognise, signal: AbortSignal): Promise<Reply> {
  const worker = new Worker(workerPath('document'), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_MB },
    // A parser's warnings must not end up among the command line's JSON.
    stdout: true,
    stderr: true,
  });
  const crash = new AbortController();
  // It can also come while a page is being recognised, or after we stopped listening.
  worker.on('error', (error) => crash.abort(error));
  // Each scanned page has the whole time to itself.
  let timeUp = clock.timeout(MAX_SECONDS * 1000);
  try {
    for (;;) {
      const ended = AbortSignal.any([signal, timeUp, crash.signal]);
      const [message] = (await once(worker, 'message', { signal: ended })) as [Reply | { capture: Capture }];
      if (!('capture' in message)) return message;
      worker.postMessage(await recognise(message.capture));
      timeUp = clock.timeout(MAX_SECONDS * 1000);
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    if (codeOf(crash.signal.reason) === 'ERR_WORKER_OUT_OF_MEMORY')
      return { problem: tooLarge(`needs more than ${MAX_MEMORY_MB} MB of memory to read`).problem };
    if (!timeUp.aborted) throw crash.signal.reason ?? error;
    return { problem: tooLarge(`took more than ${MAX_SECONDS} seconds to read`).problem };
  } finally {
    void worker.terminate();
  }
}
