import { readFile, stat } from 'node:fs/promises';
import type { z } from 'zod';
import { type Failure, messageOf, setupFailure } from '../../src-shared/failure';
import { codeOf } from '../base/disk';

const MAX_MB = 20;

export function badData(message: string, remedy = 'Copy it again from the benchmark.'): Failure {
  return setupFailure('bad-benchmark-data', message, remedy);
}

/** The text of a benchmark's JSON file, in UTF-8 or, as PowerShell writes it, UTF-16. */
export async function readDataFile(file: string): Promise<string> {
  const unreadable = (error: unknown): never => {
    throw badData(
      codeOf(error) === 'ENOENT' ? `${file} does not exist.` : `${file} cannot be read (${messageOf(error)}).`,
      "Give the path of the benchmark's data.",
    );
  };
  const info = await stat(file).catch(unreadable);
  if (!info.isFile()) throw badData(`${file} is not a file.`, "Give the path of the benchmark's data.");
  if (info.size > MAX_MB * 2 ** 20) throw badData(`${file} is larger than ${MAX_MB} MB.`, 'Split it.');
  const bytes = await readFile(file).catch(unreadable);
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // A guess could change a letter of an expected answer, and with it a score.
    throw badData(`${file} is not UTF-8 or UTF-16 text.`, 'Save it as UTF-8.');
  }
}

/** JSON begins with an ASCII character, so a zero byte tells UTF-16 even without a mark. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8';
}

/** `where` begins the sentence of a failure, as in "Line 3 of FILE". */
export function parseData<T>(schema: z.ZodType<T>, text: string, where: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw badData(`${where} is not JSON (${messageOf(error)}).`);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw badData(`${where} is not a task (${[issue?.path.join('.'), issue?.message].filter(Boolean).join(': ')}).`);
}
