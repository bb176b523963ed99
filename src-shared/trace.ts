import { z } from 'zod';
import { actionSchema, riskSchema } from './action';
import { ROLES } from './elements';
import { pointSchema } from './geometry';

/** What a mark id or a point meant, as a query that means the same in another run. */
export const meaningSchema = z.object({
  /** `12`, `at(3,4)` or `point(3,4)`. */
  written: z.string(),
  /** The top-level statement that used it, counted from 0. Missing in a check. */
  statement: z.number().int().optional(),
  query: z.object({
    role: z.enum(ROLES).optional(),
    name: z.string().optional(),
    window: z.string().optional(),
    near: z.string().optional(),
    nth: z.number().int().optional(),
  }),
  /** Of a point in something large, such as a canvas: from its top left corner. */
  offset: pointSchema.optional(),
});
export type Meaning = z.infer<typeof meaningSchema>;

/** The inputs of one top-level statement of a script. */
export const effectSchema = z.object({
  statement: z.number().int(),
  verb: actionSchema.shape.verb,
  /** A fingerprint of the window before the first of them. */
  screen: z.string().optional(),
  risk: riskSchema.shape.kind.optional(),
  sent: z.number().int(),
  /** It typed, and only into single-line fields that were empty. */
  intoEmpty: z.boolean().optional(),
  /** The first of them was a click on a tick box, which had been ticked or not. */
  wasTicked: z.boolean().optional(),
  /** What the user changed when asked. */
  edit: z.object({ text: z.string().optional(), query: meaningSchema.shape.query.optional() }).optional(),
});
export type Effect = z.infer<typeof effectSchema>;

/** What the planner had before it in one turn, and so may have copied into its code. */
export const shownSchema = z.object({
  controls: z.array(
    z.object({
      role: z.enum(ROLES),
      name: z.string(),
      value: z.string().optional(),
      /** Its window's title. */
      window: z.string(),
      /** It is in a row of a table that has column headers. */
      inRecord: z.boolean().optional(),
      /** It was read from pixels, which tell no role and may be misread. */
      isPixels: z.boolean().optional(),
    }),
  ),
  /** Those of the open windows. */
  titles: z.array(z.string()),
  /** The beginnings of attached files, and the earlier turns of the conversation. */
  texts: z.array(z.string()),
});
export type Shown = z.infer<typeof shownSchema>;
