import { baseName } from '../base/paths';
import type { DiskEntry } from '../ports/device';
import type { Whereabouts } from '../screen/places/documents';

const MAX = { folders: 300, depth: 4 };

type List = (folder: string) => Promise<[path: string, entry: DiskEntry][]>;

export function whereaboutsOf({ real, facts }: DiskEntry): Whereabouts {
  return { place: { kind: facts?.isFolder ? 'folder' : 'file', name: real }, modified: facts?.modified };
}

/** Looks through the folders nearest to the roots for files, or folders, of a name. The newest comes first. */
export async function filesCalled(
  name: string,
  isFolder: boolean,
  roots: readonly string[],
  list: List,
): Promise<Whereabouts[]> {
  const found = new Map<string, Whereabouts>();
  const seen = new Set<string>();
  let level = [...roots];
  for (let depth = 0; depth < MAX.depth; depth++) {
    const folders = [...new Set(level)].filter((one) => !seen.has(one)).slice(0, MAX.folders - seen.size);
    for (const folder of folders) seen.add(folder);
    const entries = (await Promise.all(folders.map(list))).flat();
    for (const [path, entry] of entries)
      if (entry.facts?.isFolder === isFolder && baseName(path).toLowerCase() === name.toLowerCase())
        found.set(entry.real, whereaboutsOf(entry));
    level = entries.flatMap(([path, { facts, real }]) =>
      facts?.isFolder && baseName(path) !== 'node_modules' ? real : [],
    );
  }
  return [...found.values()].sort((a, b) => (b.modified ?? 0) - (a.modified ?? 0));
}
