import { z } from 'zod';
import { drag } from '../input/pointer';
import { defineVerb, holding, target } from '../verb';

export default defineVerb({
  name: 'drag',
  signature: '(from: Target, to: Target, options?: { holding?: string }): void',
  doc: 'Drags with the left button.',
  effects: [{ kind: 'changes', on: 'window' }],
  targets: 2,
  args: z.tuple([target, target, z.strictObject({ holding: holding.optional() }).optional()]),
  run: (context, [from, to, options]) => drag(context, 'drag', from, to, options?.holding),
});
