import { z } from 'zod';
import { handOut, lookupOf, noteMatch } from '../looks';
import { defineVerb, target, timeout } from '../verb';

export default defineVerb({
  name: 'find',
  signature: '(query: Query, options?: { timeout?: number }): UiElement',
  doc: 'Waits for the one element that fits, 10 s unless told, and throws when time runs out.',
  effects: [{ kind: 'reads', on: 'window' }],
  targets: 1,
  waits: true,
  args: z.tuple([target, z.strictObject({ timeout }).partial().optional()]),
  async run(context, [target, options]) {
    const { locator, progress } = context;
    const { control } = await locator.one(target, lookupOf(context, options?.timeout), progress);
    await noteMatch(context, target, [control], 'element');
    return handOut(context, control);
  },
});
