import { Failure, messageOf, type Problem } from '../../src-shared/failure';
import type { TableOptions, TextOptions } from '../../src-shared/reading';
import { rowsOf, textOf } from './content';
import { readBytes } from './file';
import { damaged } from './limits';
import type { Recognise } from './scan';

export type Job =
  { path: string; as: 'text'; options?: TextOptions } | { path: string; as: 'rows'; options?: TableOptions };
/** Text is one piece. Rows come as pieces of JSON, so that taking them in never blocks for long. */
export type Reply = { pieces: string[] } | { problem: Problem };

const CELLS_IN_A_PIECE = 20_000;

export async function answer(job: Job, recognise: Recognise): Promise<Reply> {
  try {
    const bytes = await readBytes(job.path);
    if (job.as === 'text') return { pieces: [await textOf(bytes, job.path, recognise, job.options)] };
    const rows = await rowsOf(bytes, job.path, job.options);
    const size = Math.ceil(CELLS_IN_A_PIECE / Object.keys(rows[0] ?? {}).length);
    const pieces: string[] = [];
    for (let at = 0; at < rows.length; at += size) pieces.push(JSON.stringify(rows.slice(at, at + size)));
    return { pieces };
  } catch (error) {
    return { problem: (error instanceof Failure ? error : damaged(messageOf(error).slice(0, 200))).problem };
  }
}
