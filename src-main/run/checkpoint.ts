import { z } from 'zod';
import { modeSchema } from '../../src-shared/action';
import { permitSchema } from '../../src-shared/permit';
import { checkResultSchema, subtaskSchema } from '../../src-shared/plan';
import { savedItemsSchema } from './journal/saved';
import { historySchema } from './saved-history';

const index = z.number().int().min(0);

const tasksSchema = z
  .object({
    subtasks: z.array(subtaskSchema),
    lastId: index,
    journals: savedItemsSchema,
    progress: z.array(
      z.object({
        id: z.number().int(),
        /** Its place in `journals`. */
        journal: index,
        baseline: z
          .object({ script: z.string().optional(), value: z.unknown().optional(), gap: z.string().optional() })
          .optional(),
        watched: z.string().optional(),
        heldBefore: z.string().optional(),
        wholeTexts: z.array(z.string()).optional(),
        inputs: index,
        result: checkResultSchema.optional(),
        items: z.string().optional(),
      }),
    ),
  })
  // With a list of items lost, they would be entered again.
  .refine(({ journals: { lists }, progress }) => {
    const places = new Set(new Map(progress.map(({ id, journal }) => [id, journal])).values());
    return places.size === lists.length && [...places].every((place) => place in lists);
  })
  // Version 1 did not say which check it had looked at. Until an attempt has failed, that is the subtask's own.
  .transform((tasks) => ({
    ...tasks,
    progress: tasks.progress.map((progress): typeof progress => {
      const subtask = tasks.subtasks.find(({ id }) => id === progress.id);
      const own = progress.baseline && subtask?.attempts === 0 ? subtask.check : undefined;
      return { ...progress, watched: progress.watched ?? progress.heldBefore ?? own };
    }),
  }));
export type SavedTasks = z.infer<typeof tasksSchema>;

/** All that it takes to go on with a run, as it stood before its latest input. It is a stored format. */
export const checkpointSchema = z.object({
  order: z.object({
    instruction: z.string(),
    attachments: z.array(z.string()),
    device: z.string(),
    mode: modeSchema,
    maxSteps: z.number().positive().optional(),
    maxCost: z.number().positive().optional(),
  }),
  tasks: tasksSchema,
  history: historySchema,
  /** The input that had passed the gate, and may or may not have arrived. */
  sending: z.object({ subtaskId: z.number().int(), text: z.string() }).optional(),
  /** What `remember` was given. */
  notes: z.array(z.tuple([z.string(), z.unknown()])),
  lastMarkId: index,
  /** Without it, a resumed run asks for a new one. */
  permit: z.object({ places: permitSchema, meansChange: z.boolean() }).optional(),
  /** The title of the window that "this" meant. */
  subject: z.string().optional(),
  /** The screen before the work, for the verifier. */
  firstScreen: z.object({ text: z.string(), frameId: z.string() }).optional(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;
