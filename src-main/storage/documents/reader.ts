import { once } from 'node:events';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Failure, type Problem } from '../../../src-shared/failure';
import type { ReadDocument } from '../../ports/documents';
import { workerPath } from '../../worker-path';
import { codeOf } from '../disk';
import { MAX_MEMORY_MB, MAX_SECONDS, tooLarge } from './limits';

export type Row = Record<string, string>;
export type Job = { path: string; as: 'text' } | { path: string; as: 'rows'; sheet?: string | number };
/** Text is one piece. Rows come as pieces of JSON, so that taking them in never blocks for long. */
export type Reply = { pieces: string[] } | { problem: Problem };

export const readDocument: ReadDocument = async (path, signal) =>
  (await inWorker({ path, as: 'text' }, signal)).join('');

/** The rows of a CSV, TSV or xlsx file, keyed by its header. `sheet` is a name, or a place counted from 1. */
export async function readTable(
  path: string,
  signal: AbortSignal,
  { sheet }: { sheet?: string | number } = {},
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const piece of await inWorker({ path, as: 'rows', sheet }, signal)) {
    rows.push(...(JSON.parse(piece) as Row[]));
    await yieldTurn();
  }
  return rows;
}

async function inWorker(job: Job, signal: AbortSignal): Promise<string[]> {
  signal.throwIfAborted();
  const named = ({ code, message, remedy }: Problem): Failure =>
    new Failure('script', code, `${job.path} ${message}`, remedy);
  const worker = new Worker(workerPath('document'), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_MB },
    // A parser's warnings must not end up among the command line's JSON.
    stdout: true,
    stderr: true,
  });
  // An error that comes after we stopped listening would otherwise end the process.
  worker.on('error', () => undefined);
  const timeUp = AbortSignal.timeout(MAX_SECONDS * 1000);
  let reply: Reply;
  try {
    [reply] = (await once(worker, 'message', { signal: AbortSignal.any([signal, timeUp]) })) as [Reply];
  } catch (error) {
    signal.throwIfAborted();
    if (timeUp.aborted) throw named(tooLarge(`took more than ${MAX_SECONDS} seconds to read`).problem);
    if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw named(tooLarge(`needs more than ${MAX_MEMORY_MB} MB of memory to read`).problem);
  } finally {
    void worker.terminate();
  }
  if ('problem' in reply) throw named(reply.problem);
  return reply.pieces;
}
