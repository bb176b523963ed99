import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { type Failure, messageOf, setupFailure } from '../../../src-shared/failure';
import { RAW_FORMAT, RAW_VERSION, type RawFile, rawFileSchema } from '../../ports/raw';
import { firstIssue, parseJson, readFields, strictJson } from '../../base/versioned-file';

const MOST_MB = 200;
const REMEDY = 'Give a file that "oscar observe --raw FILE" has saved.';

export async function readRawFile(file: string): Promise<RawFile> {
  const found = await stat(file).catch(() => undefined);
  const refusal = (what: string): Failure => setupFailure('not-a-raw-file', `${file} ${what}.`, REMEDY);
  if (!found?.isFile()) throw refusal(found ? 'is not a file' : 'does not exist');
  if (found.size > MOST_MB * 2 ** 20) throw refusal(`is larger than the ${MOST_MB} MB that a raw file may have`);
  const parse = (text: string): unknown => {
    const json = parseJson(text);
    if (z.object({ format: z.literal(RAW_FORMAT) }).safeParse(json).success) return json;
    throw text.includes(`"${RAW_FORMAT}"`)
      ? damagedRawFile(file, 'it is cut short, or no longer valid JSON')
      : refusal('is not a raw file');
  };
  const fields = await readFields(file, RAW_VERSION, { ...strictJson, parse });
  const parsed = rawFileSchema.safeParse({ ...fields, version: RAW_VERSION });
  if (parsed.success) return parsed.data;
  throw damagedRawFile(file, parsed.error);
}

export function damagedRawFile(file: string, cause: unknown): Failure {
  const why = cause instanceof z.ZodError ? firstIssue(cause) : messageOf(cause).replace(/\.$/, '');
  return setupFailure('damaged-file', `${file} is damaged: ${why}.`, REMEDY);
}
