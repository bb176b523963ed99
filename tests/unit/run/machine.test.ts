import { expect, test } from 'vitest';
import { stateSchema } from '../../../src-shared/events';
import { transition, TRIGGERS } from '../../../src-main/run/machine';
import { DESIGN } from './design';

test.each(stateSchema.options)('from %s every trigger leads where the design says, or is refused', (state) => {
  for (const trigger of new Set([...TRIGGERS, ...DESIGN.flatMap(([, when]) => when)])) {
    const [, , to] = DESIGN.find(([from, when]) => from.includes(state) && when.includes(trigger)) ?? [];
    if (to) expect(transition(state, trigger), trigger).toBe(to);
    else expect(() => transition(state, trigger), trigger).toThrow('no transition');
  }
});
