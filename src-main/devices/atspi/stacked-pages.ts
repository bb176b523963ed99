import { area, centre, contains, type Rect } from '../../../src-shared/geometry';
import type { Accessible } from './accessible';
import type { Budget } from './peer';

const DEEPEST = 64;

/**
 * GTK 4 before 4.12 reports every page of a stack or notebook that was ever shown as if it still were.
 * Where several children lie over the middle of their parent, the one that a pointer would hit is in front.
 */
export async function withoutHiddenPages(
  budget: Budget,
  parent: Accessible,
  extents: Rect,
  children: Accessible[],
): Promise<Accessible[]> {
  if (children.length < 2) return children;
  const middle = centre(extents);
  const places = await Promise.all(children.map((child) => child.extents(budget)));
  const overMiddle = children.filter((_, index) => places[index] && contains(places[index], middle));
  if (overMiddle.length < 2) return children;
  let front = await parent.at(budget, middle);
  for (let depth = 0; front && front !== parent && !children.includes(front) && depth < DEEPEST; depth++) {
    front = await front.parent(budget);
  }
  // Something small in front is an overlay, and hides nothing.
  if (!front?.place || front === parent || area(front.place) * 2 < area(extents)) return children;
  return children.filter((child) => child === front || !overMiddle.includes(child));
}
