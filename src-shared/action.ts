import { z } from 'zod';
import { markSchema } from './elements';
import { pointSchema } from './geometry';

/** One input, as resolved against the screen. It is what the gate judges and what an approval shows. */
export const actionSchema = z.object({
  verb: z.enum([
    'click',
    'hover',
    'drag',
    'scroll',
    'type',
    'press',
    'choose',
    'menu',
    'longPress',
    'swipe',
    'launch',
    'open',
    'focus',
    'restart',
    'readFile',
    'readSecret',
  ]),
  /** The control that receives it, also when the script gave a point or relied on the keyboard focus. */
  target: markSchema.optional(),
  point: pointSchema.optional(),
  /** Where a drag or swipe ends. */
  to: pointSchema.optional(),
  /**
   * The text typed (a secret stands as `{{secret:name}}`), the chord, the option, the menu path joined by " > ",
   * the direction, the application, the path or address, a secret's name, or for a click its manner ("right", "double").
   */
  text: z.string().optional(),
  app: z.string().optional(),
  window: z.string().optional(),
});
export type Action = z.infer<typeof actionSchema>;

/** A reading passes the gate as well, but it is no step of the work and cannot be edited. */
export function isReading({ verb }: Action): boolean {
  return verb === 'readFile' || verb === 'readSecret';
}

export const riskSchema = z.object({
  kind: z.enum([
    'send',
    'pay',
    'delete',
    'overwrite',
    'install',
    'terminal',
    'password',
    'file',
    'secret',
    'restart',
    'flagged',
  ]),
  /** The label, key or path that gave it away; for `flagged`, the planner's reason. */
  because: z.string(),
});
export type Risk = z.infer<typeof riskSchema>;

/** One input call of a script. */
export const stepSchema = z.object({
  id: z.number().int(),
  subtaskId: z.number().int(),
  action: actionSchema,
  /** The line of the script that asked for it, from 1. */
  line: z.number().int().optional(),
});
export type Step = z.infer<typeof stepSchema>;

export const modeSchema = z.enum(['supervised', 'guarded', 'auto']);
export type Mode = z.infer<typeof modeSchema>;
