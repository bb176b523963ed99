import { setImmediate as yieldTurn } from 'node:timers/promises';
import { messageOf } from '../../src-shared/failure';
import { clock, type Timer } from '../base/clock';
import { codeOf } from '../base/disk';
import { withAny } from '../base/signals';
import { WorkerThread } from '../base/worker-calls';
import { workerPath } from '../base/worker-path';
import type { Documents } from '../ports/documents';
import type { TextReader } from '../ports/pictures';
import type { Request } from './chunks';
import type { DocumentCalls } from './document.worker';
import { MAX_MEMORY_MB, MAX_SECONDS, tooLarge, withPath } from './limits';
import type { Recognise } from './scan';
import type { Row } from './table';

/** `ocr` reads scans and photos. Each file is read on a thread of its own, unless `read` is given. */
export function openDocuments(ocr: Pick<TextReader, 'read'>, read = readOnThread): Documents {
  async function chunksOf(request: Request, signal: AbortSignal): Promise<string[]> {
    signal.throwIfAborted();
    return read(request, (capture) => ocr.read(capture, signal), signal);
  }

  return {
    readText: async (path, signal, options) => (await chunksOf({ path, as: 'text', options }, signal)).join(''),
    async readTable(path, signal, options) {
      const rows: Row[] = [];
      for (const chunk of await chunksOf({ path, as: 'rows', options }, signal)) {
        rows.push(...(JSON.parse(chunk) as Row[]));
        await yieldTurn();
      }
      return rows;
    },
  };
}

async function readOnThread(request: Request, ocr: Recognise, signal: AbortSignal): Promise<string[]> {
  const stop = new AbortController();
  const tooMuch = (what: string): Error => withPath(request.path, tooLarge(`${what} to read`));
  const startTimer = (): Timer =>
    clock.after(MAX_SECONDS * 1000, () => stop.abort(tooMuch(`took more than ${MAX_SECONDS} seconds`))).unref();
  let timer = startTimer();
  // Each scanned page has the whole time to itself, and a fault of the OCR is not the file's.
  const recognise: Recognise = async (capture) => {
    timer.cancel();
    const phrases = await ocr(capture).catch((error: unknown) => (stop.abort(error), []));
    timer = startTimer();
    return phrases;
  };
  const thread = new WorkerThread<DocumentCalls>(workerPath('document'), {
    served: { recognise },
    broken: (cause) =>
      codeOf(cause) === 'ERR_WORKER_OUT_OF_MEMORY'
        ? tooMuch(`needs more than ${MAX_MEMORY_MB} MB of memory`)
        : new Error(messageOf(cause)),
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_MB },
    // A parser's warnings must not end up among the command line's JSON.
    stdout: true,
    stderr: true,
  });
  try {
    return await withAny([signal, stop.signal], (ended) => thread.call('read', request, ended));
  } finally {
    timer.cancel();
    void thread.close();
  }
}
