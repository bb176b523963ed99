import { z } from 'zod';
import { checkResultSchema } from '../../src-shared/plan';

const index = z.number().int().min(0);

export const historySchema = z.object({
  userWords: z.array(z.string()),
  ownWords: z.array(z.string()),
  failures: z.array(
    z.object({ subtaskId: z.number().int(), goal: z.string(), code: z.string(), result: checkResultSchema }),
  ),
  inputCount: index,
  latestInputs: z.array(z.string()),
  moments: z.array(
    z.union([
      z.object({ kind: z.enum(['inputs', 'looks', 'failures', 'dialogs']), text: z.string() }),
      z.object({ kind: z.literal('gap'), count: index }),
    ]),
  ),
});
export type SavedHistory = z.infer<typeof historySchema>;
