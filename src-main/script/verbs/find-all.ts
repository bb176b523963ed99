import { z } from 'zod';
import { gather } from '../full-search';
import { handOut, noteMatch } from '../looks';
import { defineVerb, query, showingOption } from '../verb';

export default defineVerb({
  name: 'findAll',
  signature: '(query: Query, options?: { showing?: boolean }): UiElement[]',
  doc: 'All that fit now, in reading order, scrolled-out ones too, or with `showing` only those in view. It reads on and scrolls until it has seen all, and otherwise throws `incomplete`. So do exists, read and waitFor.',
  effects: [{ kind: 'reads', on: 'window' }],
  targets: 1,
  args: z.tuple([query, showingOption]),
  async run(context, [query, options]) {
    const { locator, progress } = context;
    const controls = await (options?.showing ? locator.showing(query, progress) : gather(context, query));
    await noteMatch(context, query, controls, 'elements');
    return Promise.all(controls.map((control) => handOut(context, control)));
  },
});
