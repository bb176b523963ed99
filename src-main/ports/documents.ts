import type { TableOptions, TextOptions } from '../../src-shared/reading';

/** The text of a document, a scan or a photo, or a `script` Failure that says why not. */
export type ReadDocument = (path: string, signal: AbortSignal, options?: TextOptions) => Promise<string>;

/** The records of a CSV file or a sheet, keyed by its header, or a `script` Failure where that would be a guess. */
export type ReadTable = (
  path: string,
  signal: AbortSignal,
  options?: TableOptions,
) => Promise<Record<string, string>[]>;

export interface Documents {
  readText: ReadDocument;
  readTable: ReadTable;
}
