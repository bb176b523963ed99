import { constants } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { Failure, messageOf, scriptFailure } from '../../src-shared/failure';
import { codeOf, isMissing } from '../base/disk';
import { MAX_FILE_MB, MB, tooLarge } from './limits';

/** Reads an ordinary file, and never opens a pipe or a device, which could block or go on for ever. */
export async function readBytes(path: string): Promise<Buffer> {
  try {
    const info = await stat(path);
    if (info.isDirectory()) throw scriptFailure('not-a-file', 'is a folder.', 'Use files.list to see what is in it.');
    if (!info.isFile()) throw scriptFailure('not-a-file', 'is a pipe, socket or device.', 'Name an ordinary file.');
    if (info.size > MAX_FILE_MB * MB) throw tooLarge(`is larger than ${MAX_FILE_MB} MB`);
    return await readFile(path, { flag: constants.O_RDONLY | constants.O_NONBLOCK });
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (isMissing(error)) throw scriptFailure('file-missing', 'does not exist.', 'Check its name with files.list.');
    const why = codeOf(error) === 'EACCES' ? 'permission denied' : messageOf(error);
    throw scriptFailure(
      'file-unreadable',
      `cannot be read (${why}).`,
      'Check its permissions, and close any program that locks it.',
    );
  }
}
