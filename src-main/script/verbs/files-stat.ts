import { z } from 'zod';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'files.stat',
  signature: '(path: string): FileInfo | null',
  doc: 'Null when there is no such file.',
  effects: [{ kind: 'reads', on: 'file' }],
  args: z.tuple([nonEmpty]),
  run: ({ files }, [file]) => files.stat(file),
});
