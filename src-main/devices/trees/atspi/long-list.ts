import { area, intersect, type Rect } from '../../../../src-shared/geometry';
import type { TreeNode } from '../../../ports/device';
import type { Accessible } from './accessible';
import { type Budget, ifUnanswered } from './peer';

/** Headers come first, and a page's dialogs last. */
const ENDS = 8;
const STEP = 16;
const SAMPLES = 12;
/** Every row that is asked for makes a GTK list slower for as long as it lasts. */
const MOST_CHILDREN = 2000;

interface LongList {
  object: Accessible;
  count: number;
  /** The part of it that can be seen, in the toolkit's coordinates. */
  view: Rect;
  /** It makes up its rows on demand, and may know no place for those out of view. */
  isManaged: boolean;
  visit(child: Accessible): Promise<TreeNode | undefined>;
}

/** Finds a child in view, and reads outwards from it for as long as `visit` wants the children that it is given. */
export async function readLongList(
  budget: Budget,
  list: LongList,
): Promise<{ children: TreeNode[]; listed: { first: number; last: number; total: number }; asked: number }> {
  const { object, count } = list;
  const isTable = list.isManaged && (await object.offers(budget, 'Table'));
  const [columns, rows, seed] = await Promise.all([
    isTable ? object.columnCount(budget) : 1,
    isTable ? object.rowCount(budget) : 0,
    // GTK 3 gives no place for what is out of view.
    list.isManaged || object.app.usesGtk3 ? indexByPointing(budget, list) : indexBySearch(budget, list),
  ]);
  const step = Math.min(Math.max(STEP, columns * 2), MOST_CHILDREN / 4);
  const asked = new Set<number>();
  const found = new Map<number, TreeNode>();
  const readRange = async (from: number, length: number): Promise<boolean> => {
    const indices = Array.from({ length }, (_, offset) => from + offset).filter((at) => at >= 0 && at < count);
    const read = async (index: number): Promise<void> => {
      if (asked.has(index)) return;
      asked.add(index);
      const child = await object
        .child(budget, index)
        .catch((error: unknown) => (asked.delete(index), ifUnanswered(error)));
      const node = child && (await list.visit(child));
      if (node) found.set(index, node);
    };
    await Promise.all(indices.map(read));
    return indices.some((index) => found.has(index));
  };
  const spread = async (from: number, by: number): Promise<void> => {
    for (let at = from; asked.size < MOST_CHILDREN && (await readRange(at, step));) at += by;
  };
  await Promise.all([spread(seed, step), spread(seed - step, -step)]);

  const total = rows || count;
  const perRow = Math.max(1, Math.round(count / total));
  const headers = count - total * perRow;
  const numbers = [...found.keys()].map((index) => Math.max(1, Math.floor((index - headers) / perRow) + 1));
  await Promise.all([readRange(0, Math.max(ENDS, Math.min(columns + 1, step))), readRange(count - ENDS, ENDS)]);
  return {
    children: [...found].sort(([a], [b]) => a - b).map(([, node]) => node),
    listed: { first: Math.min(total, ...numbers), last: Math.max(0, ...numbers), total },
    asked: asked.size,
  };
}

async function indexByPointing(budget: Budget, { object, view }: LongList): Promise<number> {
  for (const share of [0.5, 0.3, 0.7, 0.1]) {
    const hit = await object.at(budget, { x: view.x + view.width * share, y: view.y + view.height * share });
    const index = hit && hit !== object && (await hit.call<number>(budget, 'Accessible', 'GetIndexInParent'));
    if (index && index > 0) return index;
  }
  return 0;
}

/** So many children can only be laid out in order, from the top or from the left. */
async function indexBySearch(budget: Budget, { object, count, view }: LongList): Promise<number> {
  let [low, high] = [0, count - 1];
  while (high - low > SAMPLES) {
    const stride = (high - low) / (SAMPLES + 1);
    const samples = await Promise.all(
      Array.from({ length: SAMPLES }, async (_, nth) => {
        const index = low + Math.round(stride * (nth + 1));
        const child = await object.child(budget, index);
        return { index, rect: await child?.extents(budget) };
      }),
    );
    const placed = samples.flatMap(({ index, rect }) => (rect && area(rect) > 0 ? [{ index, rect }] : []));
    const inView = placed.find(({ rect }) => intersect(rect, view));
    if (inView) return inView.index;
    if (placed.length === 0) break;
    const isPast = ({ x, y, height }: Rect): boolean =>
      y >= view.y + view.height || (y + height > view.y && x >= view.x + view.width);
    high = placed.find(({ rect }) => isPast(rect))?.index ?? high;
    low = placed.findLast(({ index }) => index < high)?.index ?? low;
  }
  return low;
}
