import type { Accessible } from './accessible';
import type { Budget } from './peer';

const BAR_DEPTH = 3;

/** Calc does not tell its used range, but its scroll bars count rows and columns, and reach beyond the last that is used. */
export async function reachOfSheet(
  budget: Budget,
  sheet: Accessible,
): Promise<{ rows: number; columns: number } | undefined> {
  const pane = await (await sheet.parent(budget))?.parent(budget);
  const endOf = async (isVertical: boolean): Promise<number | undefined> => {
    const bar = pane && (await barBelow(budget, pane, isVertical, BAR_DEPTH));
    return bar?.get<number>(budget, 'Value', 'MaximumValue');
  };
  const [rows, columns] = await Promise.all([endOf(true), endOf(false)]);
  return rows && columns ? { rows, columns } : undefined;
}

/** Later versions wrap each bar in panels. */
async function barBelow(
  budget: Budget,
  holder: Accessible,
  isVertical: boolean,
  depth: number,
): Promise<Accessible | undefined> {
  let bar = await barOf(budget, holder, isVertical);
  for (const child of bar || depth === 0 ? [] : await holder.children(budget))
    if (/^(panel|filler)$/.test(await child.role(budget))) bar ??= await barBelow(budget, child, isVertical, depth - 1);
  return bar;
}

export async function barOf(budget: Budget, pane: Accessible, isVertical = true): Promise<Accessible | undefined> {
  for (const child of await pane.children(budget)) {
    if ((await child.role(budget)) === 'scroll-bar' && (await child.states(budget)).has('vertical') === isVertical)
      return child;
  }
  return undefined;
}
