import { z } from 'zod';
import { bullets } from '../../../../../src-shared/elements';
import { childrenIn, type Copy, copySchema, copyTree } from '../copy';
import { type AutomationElement, contentSchema, factsSchema } from './elements';
import { isPassword } from './fields';

const copiedSchema = factsSchema.extend({ content: contentSchema.optional() });
type Copied = z.infer<typeof copiedSchema>;

const topSchema = z.object({ zoom: z.number(), element: copySchema(copiedSchema) });
/** By window. */
export const answersSchema = z.record(z.string(), z.union([z.literal('frozen'), topSchema]));

export async function copyOf(top: AutomationElement, zoom: number): Promise<z.infer<typeof topSchema>> {
  const opened = new Set<string>();
  const childrenOf = async (element: AutomationElement): Promise<AutomationElement[] | undefined> => {
    const id = element.facts.runtimeId?.join();
    if (isPassword(element.facts)) return [];
    // Some trees hold themselves.
    if (id && opened.has(id)) return undefined;
    if (id) opened.add(id);
    return element.children();
  };
  return { zoom, element: await copyTree(top, { factsOf, childrenOf }) };
}

async function factsOf(element: AutomationElement): Promise<Copied> {
  const { facts } = element;
  if (isPassword(facts)) return { ...facts, value: facts.value && bullets(facts.value.length) };
  // Other texts are in a name or a value already.
  const isOnlyText = facts.value === undefined && (facts.type !== 'Text' || facts.className === 'TermControl');
  return {
    ...facts,
    content: facts.hasText && isOnlyText ? await element.content?.().catch(() => undefined) : undefined,
  };
}

export function elementIn(copy: Copy<Copied>): AutomationElement {
  const { content, ...facts } = copy.facts;
  return {
    facts,
    children: () => childrenIn(copy, elementIn),
    content:
      content &&
      (async (most = Infinity) => ({
        ...content,
        text: content.text.slice(0, most),
        isWhole: content.isWhole && content.text.length < most,
      })),
  };
}
