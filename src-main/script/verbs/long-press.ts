import { z } from 'zod';
import { pointAt } from '../input/pointer';
import { defineVerb, target } from '../verb';

const HOLD_MS = 800;

export default defineVerb({
  name: 'longPress',
  signature: '(target: Target): void',
  doc: 'Presses and holds.',
  effects: [{ kind: 'changes', on: 'window' }],
  targets: 1,
  args: z.tuple([target]),
  run: (context, [on]) =>
    pointAt(context, on, { verb: 'longPress' }, (point) => ({ kind: 'hold', point, ms: HOLD_MS })),
});
