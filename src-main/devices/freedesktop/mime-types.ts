import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { scriptFailure } from '../../../src-shared/failure';
import { readIfThere } from './files';
import type { Session } from './session';

const HEAD_BYTES = 512;
/** Opening one of these runs or installs it. */
const PROGRAM_TYPES =
  /^application\/(x-(desktop|executable|pie-executable|sharedlib|ms-dos-executable|msdownload|msi|ms-shortcut|java-archive|java-jnlp-file|iso9660-appimage)|java-archive|vnd\.(appimage|microsoft\.portable-executable))$/;

async function mimeTable(session: Session, name: string, separator: string): Promise<string[][]> {
  const texts = await Promise.all(session.dataFolders.map((folder) => readIfThere(path.join(folder, 'mime', name))));
  const lines = texts.flatMap((text) => text.split('\n')).filter((line) => line && !line.startsWith('#'));
  return lines.map((line) => line.split(separator));
}

function matchesGlob(glob: string, name: string): boolean {
  if (!/[*?[]/.test(glob.slice(1))) return glob.startsWith('*') ? name.endsWith(glob.slice(1)) : name === glob;
  const pattern = glob.replaceAll(/[.+^$(){}|\\]/g, '\\$&').replaceAll('?', '.');
  return new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name);
}

async function typeByName(session: Session, name: string): Promise<string | undefined> {
  const matches = (await mimeTable(session, 'globs2', ':'))
    .map(([weight, type, glob = '', flags]) => ({ weight: Number(weight), type, glob, exactCase: flags === 'cs' }))
    .filter(({ glob, exactCase }) => matchesGlob(glob, exactCase ? name : name.toLowerCase()));
  return matches.sort((a, b) => b.weight - a.weight || b.glob.length - a.glob.length)[0]?.type;
}

function typeByContent(head: Buffer): string {
  if (head.toString('latin1').startsWith('%PDF-')) return 'application/pdf';
  return head.includes(0) ? 'application/octet-stream' : 'text/plain';
}

/** The type of a file or folder, then the more general types that it also is. Refuses programs. */
export async function typesOfFile(session: Session, file: string): Promise<string[]> {
  const unreadable = (error: NodeJS.ErrnoException): never => {
    const problem = error.code === 'ENOENT' ? 'does not exist' : `cannot be read (${error.code})`;
    throw scriptFailure('no-such-file', `${file} ${problem}.`, 'List its folder to find the right name.');
  };
  const facts = await stat(file).catch(unreadable);
  if (facts.isDirectory()) return ['inode/directory'];
  if (!facts.isFile()) {
    throw scriptFailure('not-a-document', `${file} is not a document.`, 'Name a file or a folder.');
  }
  const head = await buffer(createReadStream(file, { end: HEAD_BYTES - 1 })).catch(unreadable);
  const type = (await typeByName(session, path.basename(file))) ?? typeByContent(head);
  const start = head.toString('latin1');
  // On some file systems every file is executable, so the mode alone proves nothing.
  const runs = start.startsWith('\x7fELF') || (start.startsWith('#!') && (facts.mode & 0o111) !== 0);
  if (runs || PROGRAM_TYPES.test(type) || file.endsWith('.desktop')) {
    throw scriptFailure(
      'is-a-program',
      `${file} is a program, and opening it could run it.`,
      'Start an installed application with launch, or open the file from inside an editor.',
    );
  }
  const [parents, aliases] = await Promise.all([
    mimeTable(session, 'subclasses', ' '),
    mimeTable(session, 'aliases', ' '),
  ]);
  const types = new Set([type]);
  for (const each of types) {
    for (const [alias, proper] of aliases) if (alias && proper === each) types.add(alias);
    for (const [child, parent] of parents) if (parent && child === each) types.add(parent);
  }
  if (type.startsWith('text/')) types.add('text/plain');
  return [...types].filter((each) => !PROGRAM_TYPES.test(each));
}
