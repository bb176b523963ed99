import { z } from 'zod';
import { textOptionsSchema } from '../../../src-shared/reading';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'files.read',
  signature: '(path: string, options?: { encoding?: string }): string',
  doc: 'The text of a plain, CSV, xlsx, xls, ods, docx, odt, odp or PDF file, or of a scan or photo.',
  effects: [{ kind: 'reads', on: 'file' }],
  args: z.tuple([nonEmpty, textOptionsSchema.optional()]),
  run: async ({ documents, files, gate, progress }, [file, options]) =>
    documents.readText(await files.fetch(file, gate), progress.signal, options),
});
