import path from 'node:path';
import { Failure } from '../../src-shared/failure';
import { quote } from '../grounding/control';
import type { Disk, DiskEntry } from '../ports/device';
import { LOCAL_DISK } from './local-disk';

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

function infoOf(file: string, { facts }: DiskEntry): FileInfo | null {
  if (!facts) return null;
  const { isFolder, size, modified } = facts;
  return { name: path.basename(file), path: file, type: isFolder ? 'folder' : 'file', size, modified };
}

/** The files that a script may know of: nothing hidden, by its own path or through a link, unless it was attached. */
export class Files {
  constructor(
    private readonly home: string,
    private readonly attachments: readonly string[],
    private readonly disk: Disk = LOCAL_DISK,
  ) {}

  async stat(written: string): Promise<FileInfo | null> {
    const file = absolute(written, this.home);
    if (file.length > MAX_PATH)
      throw new Failure('script', 'bad-arguments', `The path is longer than ${MAX_PATH} characters.`, '');
    const entry = await this.diskOf(file).inspect(file);
    if (!this.isInReach(file, entry)) {
      throw new Failure(
        'script',
        'hidden-file',
        `${quote(file, 300)} is hidden or belongs to the system, so scripts cannot reach it.`,
        'The user can attach a file instead.',
      );
    }
    return infoOf(file, entry);
  }

  async existing(written: string): Promise<FileInfo> {
    const info = await this.stat(written);
    if (info) return info;
    throw new Failure('script', 'not-found', `There is no ${quote(absolute(written, this.home), 300)}.`, '');
  }

  async list(written: string): Promise<FileInfo[]> {
    const folder = await this.existing(written);
    const listing = await this.diskOf(folder.path).list(folder.path, MAX_ENTRIES);
    if (listing === 'too-many') {
      throw new Failure(
        'script',
        'too-many',
        `${quote(folder.path, 300)} holds more than ${MAX_ENTRIES} entries.`,
        'Ask for a file by name with files.stat.',
      );
    }
    if ('reason' in listing) {
      throw new Failure(
        'script',
        'unreadable',
        `${quote(folder.path, 300)} cannot be listed: ${listing.reason}.`,
        'Give a folder that the user can open.',
      );
    }
    return listing.entries
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .flatMap(([name, entry]) => {
        const file = path.join(folder.path, name);
        return (this.isInReach(file, entry) && infoOf(file, entry)) || [];
      });
  }

  /** Where on this computer the file can be read. */
  fetch(file: string): Promise<string> {
    return this.diskOf(file).fetch(file);
  }

  /** What the user attached lies on this computer, whichever device is driven. */
  private diskOf(file: string): Disk {
    return this.attachments.includes(file) ? LOCAL_DISK : this.disk;
  }

  private isInReach(file: string, { real }: DiskEntry): boolean {
    return this.attachments.includes(file) || !(this.isHidden(file) || this.isHidden(real));
  }

  private isHidden(file: string): boolean {
    // The home folder is the user's, wherever it lies.
    const below = file === this.home || file.startsWith(this.home + path.sep) ? file.slice(this.home.length) : file;
    return SYSTEM_FOLDERS.test(file) || below.split(path.sep).some((part) => part.startsWith('.'));
  }
}
