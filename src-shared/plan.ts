import { z } from 'zod';

export const subtaskSchema = z.object({
  /** Never reused within a run, except that each row of a job counts from 1 again. */
  id: z.number().int(),
  goal: z.string(),
  /** In words. Empty after the user has changed the goal, until the planner writes it anew. */
  doneWhen: z.string(),
  /** The done-when as a read-only script. */
  check: z.string().optional(),
  /** A read-only script that runs before the first attempt. The check gets its value as `before`. */
  before: z.string().optional(),
  /** Whole texts, known from a verified run, of which its check may match a part. */
  accepts: z.array(z.string()).optional(),
  code: z.string().optional(),
  /** The code does not end the subtask: the planner wants to see the screen after it. */
  lookAgain: z.boolean().optional(),
  /** Why the planner holds this subtask risky. */
  risk: z.string().optional(),
  status: z.enum(['pending', 'active', 'done']),
  /** Failed attempts so far. */
  attempts: z.number().int(),
});
export type Subtask = z.infer<typeof subtaskSchema>;

/** The unfinished part of the plan as the user wants it, in order. An entry without an id is new. */
export const planEditSchema = z
  .array(z.object({ id: z.number().int().optional(), goal: z.string().trim().min(1).max(2000) }))
  .max(50);
export type PlanEdit = z.infer<typeof planEditSchema>;

export const checkResultSchema = z.object({
  status: z.enum(['passed', 'failed', 'unknown']),
  expected: z.string(),
  observed: z.string(),
  method: z.enum(['tree', 'file', 'pixels', 'script', 'model', 'user']),
  /** The check also held before the work began, so it does not show that the work had an effect. */
  alreadyHeld: z.boolean().optional(),
  /** The texts of which the check matched only a part, which their rest might reverse. */
  wholeTexts: z.array(z.string()).optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;
