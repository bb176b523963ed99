import { constants } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Session } from './session';

/** Most of the files that the specifications name do not exist on any one system. */
export function readIfThere(file: string): Promise<string> {
  return readFile(file, 'utf8').catch(() => '');
}

export async function findProgram({ programFolders }: Session, program: string): Promise<string | undefined> {
  const candidates = program.includes('/') ? [program] : programFolders.map((folder) => path.join(folder, program));
  for (const file of candidates.filter((candidate) => path.isAbsolute(candidate))) {
    const runs = await access(file, constants.X_OK)
      .then(async () => (await stat(file)).isFile())
      .catch(() => false);
    if (runs) return file;
  }
  return undefined;
}
