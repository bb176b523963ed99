import { z } from 'zod';
import type { Entry } from '../../src-shared/ledger';
import { checkResultSchema } from '../../src-shared/plan';
import { savedLedgerSchema } from './ledger';

const index = z.number().int().min(0);

const currentSchema = z.object({
  userWords: z.array(z.string()),
  ownWords: z.array(z.string()),
  failures: z.array(
    z.object({ subtaskId: z.number().int(), goal: z.string(), code: z.string(), result: checkResultSchema }),
  ),
  inputCount: index,
  latestInputs: z.array(z.string()),
  ledger: savedLedgerSchema,
});
export type SavedHistory = z.infer<typeof currentSchema>;

/** The first checkpoints had a trimmed log in place of a ledger. */
const firstSchema = currentSchema
  .omit({ ledger: true })
  .extend({ moments: z.array(z.union([z.object({ text: z.string() }), z.object({ count: index })])) })
  .transform(({ moments, ...rest }): SavedHistory => {
    const entries = moments.map((moment): Entry => ({
      kind: 'earlier',
      text: 'text' in moment ? moment.text : `(${moment.count} were not kept)`,
    }));
    return { ...rest, ledger: { version: 1, from: 0, entries, pictured: [] } };
  });

export const historySchema = z.union([currentSchema, firstSchema]);
