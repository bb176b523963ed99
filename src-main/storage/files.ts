import { writeFile } from 'node:fs/promises';
import type { z } from 'zod';
import { codeOf, diskFailure, OWNER_ONLY } from '../base/disk';
import { damagedFile, type Fields, firstIssue } from '../base/versioned-file';

export const DAY_MS = 86_400_000;

/** What the fields of this file say. Fields that do not fit mean that it is damaged. */
export function contentOf<T>(file: string, schema: z.ZodType<T>, fields: Fields): T {
  const { data, error } = schema.safeParse(fields);
  if (error) throw damagedFile(file, firstIssue(error));
  return data;
}

export function writing<T>(file: string, work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    throw diskFailure('write', file, error);
  });
}

/** Creates an empty file under a name that nothing has: `stem.ext`, or else `stem-2.ext` and so on. */
export async function claimFile(stem: string, extension: string): Promise<string> {
  for (let count = 1; ; count++) {
    const file = `${stem}${count > 1 ? `-${count}` : ''}${extension}`;
    try {
      await writeFile(file, '', { flag: 'wx', mode: OWNER_ONLY });
      return file;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}
