import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { Failure, messageOf } from '../../src-shared/failure';
import { quote } from '../grounding/control';

const MAX_ENTRIES = 10_000;
const MAX_PATH = 4096;
const SYSTEM_FOLDERS = /^\/(proc|sys|dev)(\/|$)/;

export interface FileInfo {
  name: string;
  path: string;
  type: 'file' | 'folder';
  size: number;
  modified: number;
}

export function absolute(written: string, home: string): string {
  return path.resolve(home, written.replace(/^~(?=$|[/\\])/, '.'));
}

/** Follows links as far as the path exists, so that a missing file cannot be told from a present one behind a link. */
async function resolved(file: string): Promise<string> {
  const folder = path.dirname(file);
  return realpath(file).catch(async () =>
    folder === file ? file : path.join(await resolved(folder), path.basename(file)),
  );
}

function infoOf(file: string, stats: Stats): FileInfo {
  return {
    name: path.basename(file),
    path: file,
    type: stats.isDirectory() ? 'folder' : 'file',
    size: stats.size,
    modified: Math.floor(stats.mtimeMs),
  };
}

/** The files that a script may know of: nothing hidden, by its own path or through a link, unless it was attached. */
export class Files {
  constructor(
    private readonly home: string,
    private readonly attachments: readonly string[],
  ) {}

  async stat(written: string): Promise<FileInfo | null> {
    const file = absolute(written, this.home);
    if (file.length > MAX_PATH)
      throw new Failure('script', 'bad-arguments', `The path is longer than ${MAX_PATH} characters.`, '');
    const real = await resolved(file);
    if (!this.attachments.includes(file) && [file, real].some((one) => this.isHidden(one))) {
      throw new Failure(
        'script',
        'hidden-file',
        `${quote(file, 300)} is hidden or belongs to the system, so scripts cannot reach it.`,
        'The user can attach a file instead.',
      );
    }
    const stats = await stat(file).catch(() => undefined);
    return stats ? infoOf(file, stats) : null;
  }

  async existing(written: string): Promise<FileInfo> {
    const info = await this.stat(written);
    if (info) return info;
    throw new Failure('script', 'not-found', `There is no ${quote(absolute(written, this.home), 300)}.`, '');
  }

  async list(written: string): Promise<FileInfo[]> {
    const folder = await this.existing(written);
    const names = await readdir(folder.path).catch((error: unknown) => {
      throw new Failure(
        'script',
        'unreadable',
        `${quote(folder.path, 300)} cannot be listed: ${messageOf(error)}.`,
        'Give a folder that the user can open.',
      );
    });
    if (names.length > MAX_ENTRIES) {
      throw new Failure(
        'script',
        'too-many',
        `${quote(folder.path, 300)} holds more than ${MAX_ENTRIES} entries.`,
        'Ask for a file by name with files.stat.',
      );
    }
    const entries = await Promise.all(
      names.sort().map((name) => this.stat(path.join(folder.path, name)).catch(() => null)),
    );
    return entries.filter((entry) => entry !== null);
  }

  private isHidden(file: string): boolean {
    // The home folder is the user's, wherever it lies.
    const below = file === this.home || file.startsWith(this.home + path.sep) ? file.slice(this.home.length) : file;
    return SYSTEM_FOLDERS.test(file) || below.split(path.sep).some((part) => part.startsWith('.'));
  }
}
