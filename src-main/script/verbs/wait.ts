import { z } from 'zod';
import { defineVerb } from '../verb';

const MAX_WAIT_MS = 60_000;

export default defineVerb({
  name: 'wait',
  signature: '(ms: number): void',
  doc: 'Sleeps. Waiting for an element is nearly always better.',
  effects: [],
  waits: true,
  args: z.tuple([z.number().min(0).max(MAX_WAIT_MS)]),
  run: ({ progress }, [ms]) => progress.sleep(ms),
});
