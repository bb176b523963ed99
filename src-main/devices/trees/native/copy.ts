import { z } from 'zod';
import { Progress } from '../../../base/progress';

const LIMITS = { elements: 20_000, depth: 80, ms: 20_000, answerMs: 5000 };

/** An element as the system gave it. Without `children`, nobody knows what it holds. */
export interface Copy<F> {
  facts: F;
  children?: Copy<F>[];
}

export function copySchema<F>(facts: z.ZodType<F>): z.ZodType<Copy<F>> {
  const schema: z.ZodType<Copy<F>> = z.object({ facts, children: z.lazy(() => z.array(schema).optional()) });
  return schema;
}

interface Copying<E, F> {
  factsOf(element: E): Promise<F>;
  /** Nothing for an element that is not to be opened. */
  childrenOf(element: E): Promise<E[] | undefined>;
}

/** Looks into everything, outermost first, also where a walk would not: that may be where the walk is wrong. */
export async function copyTree<E, F>(top: E, copying: Copying<E, F>): Promise<Copy<F>> {
  const progress = Progress.within(LIMITS.ms);
  const root: Copy<F> = { facts: await copying.factsOf(top) };
  const queue = [{ element: top, copy: root, depth: 0 }];
  const open = async (element: E): Promise<{ element: E; copy: Copy<F> }[] | undefined> => {
    const children = await copying.childrenOf(element);
    const copies = [];
    for (const child of children ?? []) copies.push({ element: child, copy: { facts: await copying.factsOf(child) } });
    return children && copies;
  };
  for (const { element, copy, depth } of queue) {
    if (queue.length >= LIMITS.elements || depth >= LIMITS.depth || progress.isOver) break;
    const opened = open(element).catch(() => undefined);
    const children = await Progress.within(LIMITS.answerMs).race(opened, () => undefined);
    copy.children = children?.map((child) => child.copy);
    for (const child of children ?? []) queue.push({ ...child, depth: depth + 1 });
  }
  return root;
}

/** For `children()` of an element that is read from a copy. */
export async function childrenIn<F, E>({ children }: Copy<F>, elementOf: (copy: Copy<F>) => E): Promise<E[]> {
  if (!children) throw new Error('What it holds was not copied.');
  return children.map(elementOf);
}
