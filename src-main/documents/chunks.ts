import { Failure, messageOf } from '../../src-shared/failure';
import type { TableOptions, TextOptions } from '../../src-shared/reading';
import { rowsOf, textOf } from './content';
import { readBytes } from './file';
import { damaged, withPath } from './limits';
import type { Recognise } from './scan';

export type Request =
  { path: string; as: 'text'; options?: TextOptions } | { path: string; as: 'rows'; options?: TableOptions };

const CELLS_IN_A_CHUNK = 20_000;

/** Text is one chunk. Rows come as chunks of JSON, so that taking them in never blocks for long. */
export async function readChunks({ path, as, options }: Request, recognise: Recognise): Promise<string[]> {
  try {
    const bytes = await readBytes(path);
    if (as === 'text') return [await textOf(bytes, path, recognise, options)];
    const rows = await rowsOf(bytes, path, options);
    const size = Math.ceil(CELLS_IN_A_CHUNK / Object.keys(rows[0] ?? {}).length);
    const chunks: string[] = [];
    for (let at = 0; at < rows.length; at += size) chunks.push(JSON.stringify(rows.slice(at, at + size)));
    return chunks;
  } catch (error) {
    throw withPath(path, error instanceof Failure ? error : damaged(messageOf(error).slice(0, 200)));
  }
}
