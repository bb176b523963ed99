import { z } from 'zod';
import { drag } from '../input/pointer';
import { defineVerb, target } from '../verb';

export default defineVerb({
  name: 'swipe',
  signature: '(from: Target, to: Target): void',
  doc: 'Swipes; with a mouse, the same as drag.',
  effects: [{ kind: 'changes', on: 'window' }],
  targets: 2,
  args: z.tuple([target, target]),
  run: (context, [from, to]) => drag(context, 'swipe', from, to),
});
