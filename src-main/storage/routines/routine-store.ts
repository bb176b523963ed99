import { readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { type Failure, setupFailure } from '../../../src-shared/failure';
import { MAX_SCRIPT_BYTES, scriptText } from '../../../src-shared/script-text';
import { type RoutineFacts, routineFactsSchema, type RoutineStore } from '../../ports/storage';
import { codeOf, diskFailure, isMissing, makeFolder, namesIn, replaceFile, writing } from '../../base/disk';
import { changeFields, contentOf, type Fields, readFields } from '../../base/versioned-file';
import { claimFile } from '../files';
import { openJobJournal } from './job-journal';

const VERSION = 1;
const MAX_STEM = 60;

const factsSchema = z.object({ routines: z.record(z.string(), routineFactsSchema.loose()).default({}) });

/** A name that every file system takes. */
function stemOf(name: string): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['routine'];
  const stem = Array.from(words.join('-')).slice(0, MAX_STEM).join('');
  return /^(con|prn|aux|nul|com\d|lpt\d)$/.test(stem) ? `${stem}-routine` : stem;
}

export function openRoutines(home: string): RoutineStore {
  const folder = path.join(home, 'routines');
  const factsFile = path.join(home, 'routines.json');
  /** Our own go by their file's name, so that the home folder can be moved. */
  const idOf = (file: string): string => (path.dirname(file) === folder ? path.basename(file) : file);
  const factsIn = (fields: Fields): Record<string, RoutineFacts> => contentOf(factsFile, factsSchema, fields).routines;

  async function changeFacts(file: string, change: (old: RoutineFacts) => RoutineFacts | undefined): Promise<void> {
    await changeFields(factsFile, VERSION, (fields) => {
      const all = factsIn(fields);
      return { ...fields, routines: { ...all, [idOf(file)]: change(all[idOf(file)] ?? {}) } };
    });
  }

  return {
    changeFacts,
    facts: async (file) => factsIn(await readFields(factsFile, VERSION))[idOf(file)] ?? {},
    openJob: (routine, rows, sheet) => openJobJournal(home, idOf(routine), rows, sheet),

    files: async () =>
      (await namesIn(folder)).filter((name) => /^[^.].*\.js$/i.test(name)).map((name) => path.join(folder, name)),

    async read(file) {
      const refusal = (why: string): Failure =>
        setupFailure('bad-routine', `${file} ${why}.`, 'Give the name or the file of a routine.');
      try {
        const stats = await stat(file);
        if (!stats.isFile()) throw refusal('is not a file');
        if (stats.size > MAX_SCRIPT_BYTES) throw refusal('is larger than 1 MB');
        return scriptText(await readFile(file), file);
      } catch (error) {
        if (isMissing(error) || codeOf(error) === 'ENAMETOOLONG') return undefined;
        throw diskFailure('read', file, error);
      }
    },

    async create(name, source) {
      const stem = path.join(folder, stemOf(name));
      const file = await writing(`${stem}.js`, () => makeFolder(folder).then(() => claimFile(stem, '.js')));
      await replaceFile(file, source, { flush: true }).catch(async (error: unknown) => {
        await rm(file, { force: true });
        throw diskFailure('write', file, error);
      });
      return file;
    },

    rewrite: (file, source) =>
      writing(file, async () => {
        const hasCrlf = (await readFile(file, 'latin1')).includes('\r');
        await replaceFile(file, hasCrlf ? source.replaceAll('\n', '\r\n') : source, { flush: true });
      }),

    async delete(file) {
      if (path.dirname(file) !== folder)
        throw setupFailure('not-kept', `${file} is not in OSCAR's own folder.`, 'Delete it like any other file.');
      await changeFacts(file, () => undefined);
      await rm(file).catch((error: unknown) => {
        throw diskFailure('delete', file, error);
      });
    },
  };
}
