import { z } from 'zod';
import type { Point } from '../../../src-shared/geometry';
import type { Gesture } from '../../ports/device';
import { ancestors, type Control } from '../../screen/control';
import type { VerbContext } from '../context';
import { pointAt } from '../input/pointer';
import { defineVerb, target } from '../verb';

const DEFAULT_NOTCHES = 5;

export default defineVerb({
  name: 'scroll',
  signature: "(target: Target, direction: 'up' | 'down' | 'left' | 'right', amount?: number): void",
  doc: 'Turns the wheel over the target, by 5 notches unless told. Queries scroll by themselves.',
  effects: [{ kind: 'moves', on: 'window' }],
  targets: 1,
  args: z.tuple([target, z.enum(['up', 'down', 'left', 'right']), z.number().min(1).max(200).optional()]),
  run(context, [over, direction, amount = DEFAULT_NOTCHES]) {
    const turn = (point: Point): Gesture => ({ kind: 'scroll', point, direction, amount: Math.round(amount) });
    return pointAt(context, over, { verb: 'scroll', text: direction }, turn, (one) => mayTap(context, one, direction));
  },
});

/** On a touch screen, a stroke that no pane takes and that stays on a button presses it. */
function mayTap({ sight }: VerbContext, control: Control | undefined, direction: string): boolean {
  if (!control || sight.device.platform.blindNotch === undefined) return false;
  const scrollsDown = [control, ...ancestors(control)].some(({ states }) => states.includes('partial'));
  return !scrollsDown || direction === 'left' || direction === 'right';
}
