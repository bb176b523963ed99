import { z } from 'zod';
import { defineVerb, nonEmpty } from '../verb';

export default defineVerb({
  name: 'secret',
  signature: '(name: string): string',
  doc: "Stands for a secret from the user's settings. Only `type` turns it into the real text.",
  effects: [],
  args: z.tuple([nonEmpty]),
  run: ({ secrets }, [name]) => secrets.token(name),
});
