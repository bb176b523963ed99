import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { type Failure, setupFailure } from '../../src-shared/failure';
import { replaceFile, unlessMissing, withLock, writing } from './disk';

export type Fields = Record<string, unknown>;

export function isGroup(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** How a file's text becomes a value, and back. `old` is the text that is being replaced. */
export interface Syntax {
  parse(text: string, file: string): unknown;
  write(fields: Fields, old?: string): string;
}

export const strictJson: Syntax = {
  parse(text, file) {
    const json = parseJson(text);
    if (json === undefined) throw damagedFile(file, 'it is not valid JSON');
    return json;
  },
  write: (fields) => `${JSON.stringify(fields, null, 2)}\n`,
};

/** A file written by hand may leave the version out. */
const contentSchema = z.looseObject({ version: z.number().int().min(1).default(1) });

export function newerFormat(file: string, found: number, known: number): Failure {
  return setupFailure(
    'newer-format',
    `${file} was written by a newer OSCAR (format ${found}; this one reads up to ${known}).`,
    'Update OSCAR.',
  );
}

export function damagedFile(file: string, why: string): Failure {
  return setupFailure('damaged-file', `${file} is damaged: ${why}.`, 'Correct the file, or delete it.');
}

/** The first thing wrong, with the name of its field. */
export function firstIssue({ issues: [issue] }: z.ZodError): string {
  return issue?.path.length ? `"${issue.path.join('.')}" is not valid (${issue.message})` : `${issue?.message}`;
}

/** What was read from this file, as the schema gives it. What does not fit means that it is damaged. */
export function contentOf<T>(file: string, schema: z.ZodType<T>, read: unknown): T {
  const { data, error } = schema.safeParse(read);
  if (error) throw damagedFile(file, firstIssue(error));
  return data;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    return undefined;
  }
}

/** Strictly, or the next change would write back what was misread. */
async function textOf(file: string): Promise<string | undefined> {
  const bytes = await readFile(file).catch(unlessMissing('read', file));
  if (!bytes) return undefined;
  try {
    // The decoder drops a byte order mark. UTF-16 is what Windows PowerShell's `>` writes.
    return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw damagedFile(file, 'it is not UTF-8 text');
  }
}

function fieldsIn(text: string | undefined, file: string, version: number, syntax: Syntax): Fields {
  if (text === undefined) return {};
  const { version: found, ...fields } = contentOf(file, contentSchema, syntax.parse(text, file));
  if (found > version) throw newerFormat(file, found, version);
  return fields;
}

/** The fields of a JSON file other than `version`. A missing file has none. */
export async function readFields(file: string, version: number, syntax = strictJson): Promise<Fields> {
  return fieldsIn(await textOf(file), file, version, syntax);
}

/** Reads, changes and writes as one step, also between processes. A file that cannot be read is left alone. */
export function changeFields(
  file: string,
  version: number,
  change: (old: Fields) => Fields,
  syntax = strictJson,
): Promise<Fields> {
  return writing(file, () =>
    withLock(file, async () => {
      const old = await textOf(file);
      const fields = change(fieldsIn(old, file, version, syntax));
      await replaceFile(file, syntax.write({ version, ...fields }, old), { flush: true });
      return fields;
    }),
  );
}
