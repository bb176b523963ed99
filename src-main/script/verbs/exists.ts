import { z } from 'zod';
import { seek } from '../full-search';
import { noteMatch } from '../looks';
import type { Found } from '../search';
import { defineVerb, showingOption, target } from '../verb';

export default defineVerb({
  name: 'exists',
  signature: '(query: Query, options?: { showing?: boolean }): boolean',
  doc: 'Whether anything fits now. Does not wait. In a window without a tree, only `showing` can say no.',
  effects: [{ kind: 'reads', on: 'window' }],
  targets: 1,
  args: z.tuple([target, showingOption]),
  async run(context, [target, options]) {
    const isThere = ({ controls }: Found): boolean => controls.length > 0;
    const controls = options?.showing
      ? await context.locator.showing(target, context.progress)
      : (await seek(context, target, isThere)).controls;
    await noteMatch(context, target, controls, 'presence');
    return controls.length > 0;
  },
});
