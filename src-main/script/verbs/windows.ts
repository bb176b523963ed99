import { z } from 'zod';
import { infoOf } from '../input/starting';
import { defineVerb } from '../verb';

export default defineVerb({
  name: 'windows',
  signature: '(): AppWindow[]',
  doc: 'The open windows, topmost first.',
  effects: [{ kind: 'reads', on: 'window' }],
  args: z.tuple([]),
  run: async ({ sight }) =>
    sight
      .allowed(await sight.stack())
      .filter(({ kind }) => kind !== 'shell')
      .map(infoOf),
});
