import { z } from 'zod';
import { riskSchema, stepSchema } from './action';
import { needSchema } from './permit';
import { checkResultSchema, planEditSchema, subtaskSchema } from './plan';

/** What a run can wait for from the person. There is at most one at a time. `ANSWERS` says which answers each takes. */
export const requestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('plan'), subtasks: z.array(subtaskSchema) }),
  /** A subtask in both lists was rewritten. */
  z.object({
    kind: z.literal('replan'),
    reason: z.string(),
    evidence: checkResultSchema.optional(),
    removed: z.array(subtaskSchema),
    added: z.array(subtaskSchema),
    /** The whole plan as it would be. */
    subtasks: z.array(subtaskSchema),
    attempt: z.number().int(),
    maxAttempts: z.number().int(),
  }),
  /** With `widens` the step leaves the permit, and to approve adds those places. Its risk is then `outside`, or a graver one. */
  z.object({
    kind: z.literal('step'),
    step: stepSchema,
    risk: riskSchema.optional(),
    widens: z.array(needSchema).optional(),
  }),
  z.object({ kind: z.literal('question'), text: z.string(), options: z.array(z.string()) }),
  /** The same inputs keep changing nothing. To approve is to go on. */
  z.object({ kind: z.literal('loop'), step: stepSchema }),
  /** Neither a check nor the model could tell whether it is done. To approve says that it is. */
  z.object({ kind: z.literal('confirm'), result: checkResultSchema }),
  /** To approve allows as much again. */
  z.object({ kind: z.literal('limit'), limit: z.enum(['cost', 'steps', 'calls']), used: z.number(), cap: z.number() }),
]);
export type Request = z.infer<typeof requestSchema>;

export const MAX_MESSAGE_LENGTH = 20_000;
export const messageSchema = z.string().trim().min(1).max(MAX_MESSAGE_LENGTH);

export const answerSchema = z.discriminatedUnion('kind', [
  /** For a step, `subtask` covers the subtask's other steps that are not risky; `run` this verb on this control. */
  z.object({ kind: z.literal('approve'), scope: z.enum(['once', 'subtask', 'run']).optional() }),
  /** With a message the planner is told what to do instead. Without one the run ends. */
  z.object({ kind: z.literal('decline'), message: messageSchema.optional() }),
  /** Leave this step out and go on with the script. */
  z.object({ kind: z.literal('skip') }),
  /** Another `text` for the action, or another mark as its target. The changed step passes the gate again if risky. */
  z.object({
    kind: z.literal('edit-step'),
    text: z.string().max(100_000).optional(),
    target: z.number().int().optional(),
  }),
  z.object({ kind: z.literal('edit-plan'), subtasks: planEditSchema }),
  z.object({ kind: z.literal('reply'), text: messageSchema }),
]);
export type Answer = z.infer<typeof answerSchema>;

export const ANSWERS: Record<Request['kind'], readonly Answer['kind'][]> = {
  plan: ['approve', 'edit-plan', 'decline'],
  replan: ['approve', 'edit-plan', 'decline'],
  step: ['approve', 'edit-step', 'skip', 'decline'],
  question: ['reply', 'decline'],
  loop: ['approve', 'reply', 'decline'],
  confirm: ['approve', 'decline'],
  limit: ['approve', 'decline'],
};
