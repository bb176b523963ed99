import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { Failure } from '../../../src-shared/failure';
import { repairSchema } from '../../../src-shared/routines';
import { MAX_SCRIPT_BYTES, scriptText } from '../../../src-shared/script-text';
import type { RoutineFacts, RoutineStore } from '../../ports/storage';
import { codeOf, diskFailure, isMissing, makeFolder, namesIn, OWNER_ONLY, replaceFile } from '../../base/disk';
import { changeFields, damagedFile, type Fields, firstIssue, readFields } from '../../base/versioned-file';
import { openJobJournal } from './job-journal';

const VERSION = 1;
const MAX_STEM = 60;

const factsSchema = z.object({
  routines: z
    .record(
      z.string(),
      z.looseObject({
        replayed: z.string().optional(),
        savedAt: z.number().optional(),
        repaired: z.object({ from: z.string(), to: z.string() }).optional(),
        hotkey: z.string().optional(),
        repairs: z.array(repairSchema).optional(),
      }),
    )
    .default({}),
});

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

  function factsIn(fields: Fields): Record<string, RoutineFacts> {
    const facts = factsSchema.safeParse(fields);
    if (!facts.success) throw damagedFile(factsFile, firstIssue(facts.error));
    return facts.data.routines;
  }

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
        new Failure('setup', 'bad-routine', `${file} ${why}.`, 'Give the name or the file of a routine.');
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
      for (let count = 1; ; count++) {
        const file = path.join(folder, `${stemOf(name)}${count > 1 ? `-${count}` : ''}.js`);
        try {
          await makeFolder(folder);
          await writeFile(file, '', { flag: 'wx', mode: OWNER_ONLY });
        } catch (error) {
          if (codeOf(error) === 'EEXIST' && (await stat(folder)).isDirectory()) continue;
          throw diskFailure('write', file, error);
        }
        await replaceFile(file, source, { flush: true }).catch(async (error: unknown) => {
          await rm(file, { force: true });
          throw diskFailure('write', file, error);
        });
        return file;
      }
    },

    async rewrite(file, source) {
      try {
        const hasCrlf = (await readFile(file, 'latin1')).includes('\r');
        await replaceFile(file, hasCrlf ? source.replaceAll('\n', '\r\n') : source, { flush: true });
      } catch (error) {
        throw diskFailure('write', file, error);
      }
    },

    async delete(file) {
      if (path.dirname(file) !== folder)
        throw new Failure(
          'setup',
          'not-kept',
          `${file} is not in OSCAR's own folder.`,
          'Delete it like any other file.',
        );
      await changeFacts(file, () => undefined);
      await rm(file).catch((error: unknown) => {
        throw diskFailure('delete', file, error);
      });
    },
  };
}
