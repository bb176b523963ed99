import { z } from 'zod';
import { modeSchema } from './action';
import { accessSchema, placeSchema } from './permit';
import { planEditSchema } from './plan';
import { answerSchema, messageSchema } from './requests';

/** What a host can tell a run. A command that does not fit the moment is ignored. */
export const commandSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('stop') }),
  z.object({ type: z.literal('pause') }),
  /** Pauses and withdraws any open request. On `resume` the planner looks afresh at what the person did. */
  z.object({ type: z.literal('take-over') }),
  z.object({ type: z.literal('resume') }),
  z.object({ type: z.literal('answer'), requestId: z.number().int(), answer: answerSchema }),
  /** Answers an open question; otherwise it interrupts the work, ends a pause, and goes to the planner. */
  z.object({ type: z.literal('steer'), text: messageSchema }),
  z.object({ type: z.literal('edit-plan'), subtasks: planEditSchema }),
  z.object({ type: z.literal('set-mode'), mode: modeSchema }),
  z.object({ type: z.literal('revoke-grants') }),
  /** `entry` is an application's name, an address or a path. One that is of no use gets a notice. */
  z.object({ type: z.literal('widen-permit'), access: accessSchema, entry: z.string().trim().min(1).max(4096) }),
  z.object({ type: z.literal('narrow-permit'), place: placeSchema }),
]);
export type Command = z.infer<typeof commandSchema>;
