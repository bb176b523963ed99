import { area, centre, contains, type Point, type Rect } from '../../../src-shared/geometry';
import type { TreeNode } from '../../ports/device';
import type { Accessible } from './accessible';
import type { Budget } from './peer';
import { unplace, type Placement } from './placement';

const DEEPEST = 64;

/**
 * GTK 4 before 4.12 reports every page of a stack or notebook that was ever shown as if it still were.
 * Where several children lie over the middle of their parent, the one that a pointer would hit is in front.
 */
export async function withoutHiddenPages(
  budget: Budget,
  parent: Accessible,
  { bounds, placement }: { bounds: Rect; placement: Placement },
  children: TreeNode[],
): Promise<TreeNode[]> {
  const overMiddle = children.filter((child) => !child.popup && contains(child.bounds, centre(bounds)));
  if (overMiddle.length < 2) return children;
  const middle = centre(unplace(placement, bounds));
  let hit = await parent.at(budget, middle);
  if (!hit) {
    await acquaint(budget, parent, middle);
    hit = await parent.at(budget, middle);
  }
  for (let depth = 0; hit && hit !== parent && depth < DEEPEST; depth++) {
    const { key } = hit;
    const front = overMiddle.find((child) => child.key === key);
    // Something small in front is an overlay, and hides nothing.
    if (front && area(front.bounds) * 2 < area(bounds)) break;
    if (front) return children.filter((child) => child === front || !overMiddle.includes(child));
    hit = await hit.parent(budget);
  }
  return children;
}

/** GTK 4 answers a hit only with an object that it has handed out before. */
async function acquaint(budget: Budget, object: Accessible, point: Point): Promise<void> {
  const visit = async (child: Accessible): Promise<void> => {
    if (contains(await child.extents(budget), point)) await acquaint(budget, child, point);
  };
  await Promise.all((await object.children(budget)).map(visit));
}
