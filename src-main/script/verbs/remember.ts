import { z } from 'zod';
import { scriptFailure } from '../../../src-shared/failure';
import { defineVerb, nonEmpty } from '../verb';

const MAX_NOTES_LENGTH = 2_000_000;

export default defineVerb({
  name: 'remember',
  signature: '(key: string, value: unknown): void',
  doc: 'Keeps plain data for later scripts and checks of this run. Variables do not last.',
  effects: [{ kind: 'changes', on: 'notes' }],
  args: z.tuple([nonEmpty, z.unknown().optional()]),
  run({ notes }, [key, value]) {
    const json = JSON.stringify(value ?? null);
    const others = [...notes].reduce((sum, [name, note]) => sum + (name === key ? 0 : note.length), 0);
    if (others + json.length > MAX_NOTES_LENGTH) {
      throw scriptFailure(
        'too-long',
        `Notes are limited to ${MAX_NOTES_LENGTH} characters in all.`,
        'Read the data again where it is needed.',
      );
    }
    notes.set(key, json);
  },
});
