import { z } from 'zod';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'files.list',
  signature: '(dir: string): FileInfo[]',
  doc: 'What a folder holds. Paths may begin with `~`; relative ones start there. Hidden files are out of reach.',
  effects: [{ kind: 'reads', on: 'file' }],
  args: z.tuple([nonEmpty]),
  async run({ files, gate }, [folder]) {
    await gate.admitReading('folder', (await files.existing(folder)).path);
    return files.list(folder);
  },
});
