/** The text of a plain, CSV, xlsx, docx or PDF file, or a `script` Failure that says why not. */
export type ReadDocument = (path: string, signal: AbortSignal) => Promise<string>;

/** The rows of a CSV, TSV or xlsx file, keyed by its headers. */
export type ReadTable = (
  path: string,
  signal: AbortSignal,
  options?: { sheet?: string },
) => Promise<Record<string, string>[]>;

export interface Documents {
  readText: ReadDocument;
  readTable: ReadTable;
}
