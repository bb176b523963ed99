import { z } from 'zod';
import { handOut, lookupOf, noteMatch } from '../looks';
import { defineVerb, target, timeout } from '../verb';

export default defineVerb({
  name: 'waitFor',
  signature:
    '(query: Query | Query[], options?: { gone?: boolean; showing?: boolean; timeout?: number }): UiElement | true',
  doc: 'Waits until something fits and is enabled, or with `gone` until nothing fits. Of several queries it gives the element that comes first. Throws when time runs out: after 10,000 ms, or a `timeout` of up to 600,000.',
  effects: [{ kind: 'reads', on: 'window' }],
  targets: 1,
  waits: true,
  args: z.tuple([
    z.preprocess((value) => [value].flat(), z.array(target).min(1).max(8)),
    z.strictObject({ gone: z.boolean(), showing: z.boolean(), timeout }).partial().optional(),
  ]),
  async run(context, [targets, options]) {
    const { locator, progress } = context;
    const lookup = lookupOf(context, options?.timeout);
    if (options?.gone) return locator.waitUntilGone(targets, lookup, options.showing ?? false, progress);
    const { target, control } = await locator.waitFor(targets, lookup, progress);
    await noteMatch(context, target, [control], 'element');
    return handOut(context, control);
  },
});
