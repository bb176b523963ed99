import { writeFile } from 'node:fs/promises';
import { codeOf, OWNER_ONLY } from '../base/disk';

export const DAY_MS = 86_400_000;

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
