import path from 'node:path';
import type { Entry } from './entries';
import { readIfThere } from './files';
import { listOf, readGroup } from './key-file';
import type { Session } from './session';

/** Where nobody has chosen, an application made for the type beats one that merely accepts it. */
const MADE_FOR: [type: RegExp, category: string][] = [
  [/^(x-scheme-handler\/https?|text\/html)$/, 'WebBrowser'],
  [/^inode\/directory$/, 'FileManager'],
  [/csv|spreadsheet|excel|tab-separated/, 'Spreadsheet'],
  [/^text\//, 'TextEditor'],
  [/^image\/|pdf/, 'Viewer'],
];

function listFiles(session: Session): string[] {
  const names = [...session.desktops.map((desktop) => `${desktop.toLowerCase()}-mimeapps.list`), 'mimeapps.list'];
  const shared = session.dataFolders.map((folder) => path.join(folder, 'applications'));
  return [
    ...[...session.configFolders, ...shared].flatMap((folder) => names.map((name) => path.join(folder, name))),
    ...shared.map((folder) => path.join(folder, 'defaults.list')),
  ];
}

/** The applications that open the first of these types that any opens, the user's choice first. */
export async function handlersOf(session: Session, entries: readonly Entry[], types: string[]): Promise<Entry[]> {
  const lists = await Promise.all(listFiles(session).map(readIfThere));
  for (const type of types) {
    const listed = (group: string): Entry[] =>
      lists
        .flatMap((text) => listOf(readGroup(text, group).get(type)))
        .flatMap((name) => entries.filter((entry) => `${entry.id}.desktop` === name));
    const category = MADE_FOR.find(([pattern]) => pattern.test(type))?.[1] ?? '';
    const rank = (entry: Entry): number => Number(entry.categories.includes(category)) * 2 + Number(entry.inMenu);
    const able = entries.filter((entry) => entry.mimeTypes.includes(type)).sort((a, b) => rank(b) - rank(a));
    const removed = listed('Removed Associations');
    const others = [...listed('Added Associations'), ...able].filter((entry) => !removed.includes(entry));
    const handlers = [...listed('Default Applications'), ...others];
    if (handlers.length > 0) return handlers;
  }
  return [];
}
