import { z } from 'zod';
import { pointAt } from '../input/pointer';
import { defineVerb, target } from '../verb';

export default defineVerb({
  name: 'hover',
  signature: '(target: Target): void',
  doc: 'Moves the pointer there.',
  effects: [{ kind: 'moves', on: 'window' }],
  targets: 1,
  args: z.tuple([target]),
  run: (context, [over]) => pointAt(context, over, { verb: 'hover' }, (point) => ({ kind: 'move', point })),
});
