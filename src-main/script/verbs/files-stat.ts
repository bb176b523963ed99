import { z } from 'zod';
import { nonEmpty } from '../arguments';
import { defineVerb } from '../verb';

export default defineVerb({
  name: 'files.stat',
  order: 210,
  signature: '(path: string): FileInfo | null',
  doc: 'Null when there is no such file.',
  effects: [{ kind: 'reads', on: 'file' }],
  args: z.tuple([nonEmpty]),
  run: ({ files }, [file]) => files.stat(file),
});
