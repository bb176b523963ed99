import { z } from 'zod';
import { target } from '../arguments';
import { pointAt } from '../input/pointer';
import { defineVerb } from '../verb';

export default defineVerb({
  name: 'hover',
  order: 20,
  signature: '(target: Target): void',
  doc: 'Moves the pointer there.',
  effects: [{ kind: 'moves', on: 'window' }],
  targets: 1,
  args: z.tuple([target]),
  run: (context, [over]) => pointAt(context, over, { verb: 'hover' }, (point) => ({ kind: 'move', point })),
});
