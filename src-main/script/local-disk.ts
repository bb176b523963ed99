import path from 'node:path';
import { readdir, realpath, stat } from 'node:fs/promises';
import { messageOf } from '../../src-shared/failure';
import type { Disk, DiskEntry } from '../ports/device';

/** Follows links as far as the path exists, so that a missing file cannot be told from a present one behind a link. */
async function resolved(file: string): Promise<string> {
  const folder = path.dirname(file);
  return realpath(file).catch(async () =>
    folder === file ? file : path.join(await resolved(folder), path.basename(file)),
  );
}

async function inspect(file: string): Promise<DiskEntry> {
  const [real, stats] = await Promise.all([resolved(file), stat(file).catch(() => undefined)]);
  return {
    real,
    facts: stats && { isFolder: stats.isDirectory(), size: stats.size, modified: Math.floor(stats.mtimeMs) },
  };
}

export const LOCAL_DISK: Disk = {
  inspect,
  async list(folder, most) {
    const names = await readdir(folder).catch(messageOf);
    if (typeof names === 'string') return { reason: names };
    if (names.length > most) return 'too-many';
    const entry = async (name: string): Promise<[string, DiskEntry]> => [name, await inspect(path.join(folder, name))];
    return { entries: await Promise.all(names.map(entry)) };
  },
  fetch: async (file) => file,
};
