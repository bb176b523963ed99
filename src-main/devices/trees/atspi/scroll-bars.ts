import { area, centre } from '../../../../src-shared/geometry';
import type { Accessible } from './accessible';
import type { Budget } from './peer';
import { SCROLL_PANES } from './roles';

const DEEPEST = 64;
const BAR_DEPTH = 3;
const MOST_PAGES = 200;

/**
 * GTK 3 cannot be asked to scroll to a widget, and does not say where one lies while it is out of view.
 * So this moves the scroll bar to where the widget's position among its siblings suggests, then ever further from there.
 */
export async function revealByScrollBar(budget: Budget, object: Accessible): Promise<boolean> {
  const parent = await object.parent(budget);
  let pane = parent;
  for (let depth = 0; pane && !SCROLL_PANES.has(await pane.role(budget)); depth++) {
    pane = depth < DEEPEST ? await pane.parent(budget) : undefined;
  }
  const bar = pane && (await barOf(budget, pane));
  if (!parent || !pane || !bar) return false;
  const [view, start = 0, end = 0, index = 0, count] = await Promise.all([
    pane.extents(budget),
    bar.get<number>(budget, 'Value', 'CurrentValue'),
    bar.get<number>(budget, 'Value', 'MaximumValue'),
    object.call<number>(budget, 'Accessible', 'GetIndexInParent'),
    parent.childCount(budget),
  ]);
  const guess = (end * index) / Math.max(1, count - 1);
  const page = Math.max(1, view.height * 0.9);
  const others = Array.from({ length: MOST_PAGES }, (_, nth) => guess + page * Math.ceil(nth / 2) * (nth % 2 ? 1 : -1));
  for (const position of [start, ...others.filter((each) => each > -page && each < end + page)]) {
    const clamped = Math.min(end, Math.max(0, position));
    await bar.setNumber(budget, clamped);
    const extents = await object.extents(budget);
    if (area(extents) === 0) continue;
    const offCentre = extents.height < view.height ? centre(extents).y - centre(view).y : 0;
    return bar.setNumber(budget, Math.min(end, Math.max(0, clamped + offCentre)));
  }
  await bar.setNumber(budget, start);
  return false;
}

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

async function barOf(budget: Budget, pane: Accessible, isVertical = true): Promise<Accessible | undefined> {
  for (const child of await pane.children(budget)) {
    if ((await child.role(budget)) === 'scroll-bar' && (await child.states(budget)).has('vertical') === isVertical)
      return child;
  }
  return undefined;
}
