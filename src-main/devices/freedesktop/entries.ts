import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { findProgram, readIfThere } from './files';
import { listOf, readGroup } from './key-file';
import type { Session } from './session';

/** An installed application, from its .desktop file. */
export interface Entry {
  /** The file's name without ".desktop". */
  id: string;
  file: string;
  /** In the user's language. */
  name: string;
  /** In every language, since an instruction need not be in the desktop's. */
  names: string[];
  genericNames: string[];
  keywords: string[];
  /** Its Exec line as words, field codes still in place. */
  command: string[];
  program: string;
  windowClass?: string;
  icon?: string;
  folder?: string;
  categories: string[];
  mimeTypes: string[];
  /** False for one that only opens files, or belongs in the menu of another desktop. */
  inMenu: boolean;
  needsTerminal: boolean;
}

export async function readEntries(session: Session): Promise<Entry[]> {
  const files = new Map<string, string>();
  for (const folder of session.dataFolders.map((data) => path.join(data, 'applications'))) {
    const names = await readdir(folder, { recursive: true }).catch(() => []);
    for (const name of names.filter((each) => each.endsWith('.desktop')).sort()) {
      const id = name.slice(0, -'.desktop'.length).replaceAll('/', '-');
      if (!files.has(id)) files.set(id, path.join(folder, name));
    }
  }
  const entries = await Promise.all([...files].map(([id, file]) => readEntry(session, id, file)));
  return entries.filter((entry) => entry !== undefined);
}

async function readEntry(session: Session, id: string, file: string): Promise<Entry | undefined> {
  const keys = readGroup(await readIfThere(file), 'Desktop Entry');
  const command = splitCommand(keys.get('Exec') ?? '');
  const name = session.locales.reduceRight((found, locale) => keys.get(`Name[${locale}]`) ?? found, keys.get('Name'));
  if (keys.get('Type') !== 'Application' || keys.get('Hidden') === 'true' || !name || !command[0]) return undefined;
  const needed = [command[0], keys.get('TryExec') || command[0]];
  for (const program of new Set(needed)) if (!(await findProgram(session, program))) return undefined;

  const translations = (key: string): string[] =>
    [...keys].filter(([each]) => each === key || each.startsWith(`${key}[`)).map(([, value]) => value);
  const namesThisDesktop = (key: string): boolean =>
    listOf(keys.get(key)).some((desktop) => session.desktops.includes(desktop));
  return {
    id,
    file,
    name,
    names: translations('Name'),
    genericNames: translations('GenericName'),
    keywords: listOf(keys.get('Keywords')),
    command,
    program: programOf(command),
    windowClass: keys.get('StartupWMClass'),
    icon: keys.get('Icon'),
    folder: keys.get('Path') || undefined,
    categories: listOf(keys.get('Categories')),
    mimeTypes: listOf(keys.get('MimeType')),
    inMenu:
      keys.get('NoDisplay') !== 'true' &&
      !namesThisDesktop('NotShowIn') &&
      (!keys.has('OnlyShowIn') || namesThisDesktop('OnlyShowIn')),
    needsTerminal: keys.get('Terminal') === 'true',
  };
}

function splitCommand(line: string): string[] {
  const words = line.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/g) ?? [];
  return words.map((word) =>
    word.replaceAll(
      /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g,
      (_, double?: string, single?: string, escaped?: string) =>
        double?.replaceAll(/\\(["`$\\])/g, '$1') ?? single ?? escaped ?? '',
    ),
  );
}

function programOf(command: string[]): string {
  const word = command.find((each) => path.basename(each) !== 'env' && !/^(\w+=|-)/.test(each));
  const inFlatpak = command.find((each) => each.startsWith('--command='))?.slice('--command='.length);
  return path.basename(inFlatpak ?? word ?? '');
}
