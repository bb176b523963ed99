import type { Element } from '@crowecawcaw/xa11y';
import { z } from 'zod';
import { bullets } from '../../../../../src-shared/elements';
import { childrenIn, type Copy, copySchema, copyTree } from '../copy';
import type { TreeSource } from '../part';
import { rootFrom } from './dialect';

const [text, flag] = [z.string().nullable().default(null), z.boolean().default(false)];

/** xa11y's own properties. `raw` has the attributes of macOS that it passes on. */
const factsSchema = z.object({
  role: z.string(),
  name: text,
  value: text,
  description: text,
  stableId: text,
  checked: text,
  numericValue: z.number().nullable().default(null),
  expanded: z.boolean().nullable().default(null),
  bounds: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).nullable().default(null),
  enabled: z.boolean().default(true),
  visible: z.boolean().default(true),
  focused: flag,
  active: flag,
  selected: flag,
  editable: flag,
  focusable: flag,
  modal: flag,
  required: flag,
  busy: flag,
  actions: z.array(z.string()).default([]),
  raw: z.record(z.string(), z.unknown()).default({}),
});
type Facts = z.infer<typeof factsSchema>;

const topSchema = z.object({
  scale: z.number(),
  element: copySchema(factsSchema),
  menuBars: z.array(copySchema(factsSchema)),
});
const answersSchema = z.record(z.string(), z.union([z.literal('frozen'), topSchema]));

function isPassword({ raw }: Element): boolean {
  return [raw.ax_role, raw.ax_subrole].includes('AXSecureTextField');
}

export async function copyOf(element: Element, bars: Element[], scale: number): Promise<z.infer<typeof topSchema>> {
  const copy = (top: Element): Promise<Copy<Facts>> =>
    copyTree(top, { factsOf, childrenOf: async (one) => (isPassword(one) ? [] : one.children()) });
  const [own, menuBars] = await Promise.all([copy(element), Promise.all(bars.map(copy))]);
  return { scale, element: own, menuBars };
}

async function factsOf(element: Element): Promise<Facts> {
  // They are getters of a native class.
  const names = Object.keys(factsSchema.shape) as (keyof Facts)[];
  const facts = factsSchema.parse(Object.fromEntries(names.map((name) => [name, element[name]])));
  if (!isPassword(element)) return facts;
  return {
    ...facts,
    value: bullets(facts.value?.length ?? 0),
    numericValue: null,
    raw: { ...facts.raw, AXValue: undefined },
  };
}

function elementIn(copy: Copy<Facts>): Element {
  const refuse = (): Promise<never> => Promise.reject(new Error('A copy cannot be changed.'));
  const methods = { focus: refuse, scrollIntoView: refuse, setNumericValue: refuse };
  return { ...copy.facts, ...methods, children: () => childrenIn(copy, elementIn) } as unknown as Element;
}

/** From what a raw file holds. */
export function copiedAx(answers: unknown): TreeSource {
  const tops = answersSchema.parse(answers);
  return {
    async rootOf(window) {
      const top = tops[window.id];
      if (typeof top !== 'object') return top;
      return rootFrom(elementIn(top.element), async () => top.menuBars.map(elementIn), window, top.scale);
    },
  };
}
