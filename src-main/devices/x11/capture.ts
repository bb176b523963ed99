import { deviceFailure } from '../../../src-shared/failure';
import { area, intersect, type Rect, sameRect, subtract } from '../../../src-shared/geometry';
import type { Capture } from '../../ports/device';
import { paint, rectToCapture } from '../screens';
import type { Connection } from './connection';
import type { OwnWindows } from './own-windows';
import { outline, readStack, screenBounds, SHAPE, shapeOf, type Toplevel } from './queries';
import { ALL_PLANES, type SharedMemory, TRUE_COLOUR_DEPTHS, Z_PIXMAP } from './shared-memory';

const WITH_ALPHA = 32;
/** A reply is copied in one piece, so a large screen is asked for in strips that each take a moment. */
const STRIP_PIXELS = 1 << 18;
/** The grey of bare desktop beneath our windows, whose pixels the server does not keep. */
const BARE = 0x30;

interface Patch extends Capture {
  depth: number;
}

export async function capture(x: Connection, own: OwnWindows, memory: SharedMemory, region?: Rect): Promise<Capture> {
  const screen = await screenBounds(x);
  const rect = rectToCapture(region, screen);
  const picture: Capture = { rect, pixels: new Uint8Array(area(rect) * 4) };
  // Our windows may move meanwhile, so both where they were and where they are get painted over.
  const before = await own.covers();
  if (!(await memory.read(rect, screen, picture.pixels)) && !(await paintScreen(x, screen, picture))) {
    if (!sameRect(screen, await screenBounds(x))) return capture(x, own, memory, region);
    throw deviceFailure('no-capture', 'The display gives no true-colour picture.', 'Set it to 24-bit colour.');
  }
  const holes = [...(await own.covers()), ...before].reduce<Rect[]>(
    (all, cover) => [...all, ...subtract(cover, all)],
    [],
  );
  const inPicture = holes.flatMap((hole) => intersect(hole, rect) ?? []);
  await paintBeneath(x, own, inPicture, picture);
  return picture;
}

function strips(rect: Rect): Rect[] {
  const rows = Math.ceil(STRIP_PIXELS / rect.width);
  return Array.from({ length: Math.ceil(rect.height / rows) }, (_, index) => ({
    ...rect,
    y: rect.y + index * rows,
    height: Math.min(rows, rect.height - index * rows),
  }));
}

/** Only two strips are on order at a time: the server gets slow when replies pile up. */
async function paintScreen(x: Connection, screen: Rect, picture: Capture): Promise<boolean> {
  const rest = strips(picture.rect).values();
  const paintRest = async (): Promise<boolean> => {
    for (const strip of rest) {
      const patch = await readPixels(x, { id: x.root, rect: screen }, strip);
      if (!patch) return false;
      paint(patch, picture);
    }
    return true;
  };
  return (await Promise.all([paintRest(), paintRest()])).every(Boolean);
}

async function paintBeneath(x: Connection, own: OwnWindows, holes: Rect[], picture: Capture): Promise<void> {
  if (holes.length === 0) return;
  const [stack, ours] = await Promise.all([readStack(x), own.toplevels()]);
  // Without Composite, a covered window has no pixels of its own, and asking would give ours.
  const others = x.extensions.composite ? stack.filter(({ id }) => !ours.includes(id)) : [];
  const layers = await Promise.all(holes.flatMap((hole) => others.map((toplevel) => readLayer(x, toplevel, hole))));
  for (const rect of holes) paint({ rect, pixels: Buffer.alloc(area(rect) * 4, BARE) }, picture);
  for (const patch of layers.flat()) paint(patch, picture, patch.depth === WITH_ALPHA ? blend : undefined);
}

/** What the window draws inside the hole. */
async function readLayer(x: Connection, toplevel: Toplevel, hole: Rect): Promise<Patch[]> {
  const shared = intersect(outline(toplevel), hole);
  if (!shared) return [];
  const { x: left, y: top } = toplevel.rect;
  const shape = await shapeOf(x, toplevel.id, SHAPE.bounding);
  const parts = shape?.flatMap((part) => intersect({ ...part, x: part.x + left, y: part.y + top }, shared) ?? []);
  const patches = await Promise.all((parts ?? [shared]).map((part) => readPixels(x, toplevel, part)));
  return patches.filter((patch) => patch !== undefined);
}

async function readPixels(x: Connection, from: { id: number; rect: Rect }, rect: Rect): Promise<Patch | undefined> {
  const [left, top] = [rect.x - from.rect.x, rect.y - from.rect.y];
  const image = await x.ask('GetImage', Z_PIXMAP, from.id, left, top, rect.width, rect.height, ALL_PLANES);
  if (!image || !TRUE_COLOUR_DEPTHS.includes(image.depth)) return undefined;
  return { rect, depth: image.depth, pixels: image.data };
}

/** The colours of a translucent window come multiplied by their alpha. */
function blend(row: Uint8Array, beneath: Uint8Array): void {
  for (let index = 0; index < row.length; index++) {
    const through = 1 - (row[index | 3] ?? 0) / 255;
    beneath[index] = Math.min(255, (row[index] ?? 0) + (beneath[index] ?? 0) * through);
  }
}
