import { parentPort, workerData } from 'node:worker_threads';
import { Failure, messageOf } from '../../../src-shared/failure';
import { rowsOf, textOf } from './content';
import { readBytes } from './file';
import { damaged, MAX_SECONDS } from './limits';
import type { Job, Reply } from './reader';

const CELLS_IN_A_PIECE = 20_000;

async function answer(job: Job): Promise<Reply> {
  try {
    const bytes = await readBytes(job.path);
    if (job.as === 'text') return { pieces: [await textOf(bytes, job.path)] };
    const rows = await rowsOf(bytes, job.path, job.sheet);
    const size = Math.ceil(CELLS_IN_A_PIECE / Object.keys(rows[0] ?? {}).length);
    const pieces: string[] = [];
    for (let at = 0; at < rows.length; at += size) pieces.push(JSON.stringify(rows.slice(at, at + size)));
    return { pieces };
  } catch (error) {
    return { problem: (error instanceof Failure ? error : damaged(messageOf(error).slice(0, 200))).problem };
  }
}

// Should a parser never settle, the thread stays until the reader's time limit instead of ending without a word.
setInterval(() => undefined, MAX_SECONDS * 1000);
void answer(workerData as Job).then((reply) => parentPort?.postMessage(reply));
