import type { Property } from 'x11';
import type { Point, Rect } from '../../../src-shared/geometry';
import { type Quirks, quirksBy } from '../quirks/linux';
import type { AtomName, Connection } from './connection';

const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const POINTER_ROOT = 1;
const LOCAL_PID = 2;
const MAX_WORDS = 4096;
export const SHAPE = { bounding: 0, input: 2 } as const;

/** A child of the root that is on the screen: a frame, a popup, or a window that nobody frames. */
export interface Toplevel {
  id: number;
  /** Without its X border, which is `border` wide. */
  rect: Rect;
  border: number;
  isPopup: boolean;
}

export function property(x: Connection, window: number, name: AtomName): Promise<Property | undefined> {
  return x.ask('GetProperty', 0, window, x.atoms[name], 0, 0, MAX_WORDS);
}

export function wordsOf(value: Property | undefined): number[] {
  if (value?.format !== 32) return [];
  return Array.from({ length: value.data.length / 4 }, (_, index) => value.data.readUInt32LE(index * 4));
}

export async function numbers(x: Connection, window: number, name: AtomName): Promise<number[]> {
  return wordsOf(await property(x, window, name));
}

export async function text(x: Connection, window: number, name: AtomName): Promise<string> {
  const value = await property(x, window, name);
  return value?.data.toString(value.type === x.atoms.UTF8_STRING ? 'utf8' : 'latin1') ?? '';
}

export async function screenBounds(x: Connection): Promise<Rect> {
  const { width, height } = await x.demand('GetGeometry', x.root);
  return { x: 0, y: 0, width, height };
}

export async function rectOf(x: Connection, window: number): Promise<Rect | undefined> {
  const [size, origin] = await Promise.all([
    x.ask('GetGeometry', window),
    x.ask('TranslateCoordinates', window, x.root, 0, 0),
  ]);
  return size && origin && { x: origin.destX, y: origin.destY, width: size.width, height: size.height };
}

export async function shownAs(x: Connection, window: number): Promise<'popup' | 'window' | undefined> {
  const attributes = await x.ask('GetWindowAttributes', window);
  if (attributes?.mapState !== VIEWABLE || attributes.klass !== INPUT_OUTPUT) return undefined;
  return attributes.overrideRedirect ? 'popup' : 'window';
}

export async function readToplevel(x: Connection, id: number): Promise<Toplevel | undefined> {
  const [shown, geometry] = await Promise.all([shownAs(x, id), x.ask('GetGeometry', id)]);
  if (!shown || !geometry) return undefined;
  const { xPos, yPos, width, height, borderWidth: border } = geometry;
  return { id, rect: { x: xPos + border, y: yPos + border, width, height }, border, isPopup: shown === 'popup' };
}

export function outline({ rect, border }: Toplevel): Rect {
  return outset(rect, [border, border, border, border]);
}

/** The margins are in the order of the window manager's extents: left, right, top, bottom. */
export function inset(rect: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[]): Rect {
  return { x: rect.x + left, y: rect.y + top, width: rect.width - left - right, height: rect.height - top - bottom };
}

export function outset(rect: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[]): Rect {
  return inset(rect, [-left, -right, -top, -bottom]);
}

async function rootChildren(x: Connection): Promise<number[]> {
  return (await x.demand('QueryTree', x.root)).children;
}

/** Bottom first. */
export async function readStack(x: Connection): Promise<Toplevel[]> {
  const toplevels = await Promise.all((await rootChildren(x)).map((id) => readToplevel(x, id)));
  return toplevels.filter((toplevel) => toplevel !== undefined);
}

/** The window and its ancestors, up to a child of the root. Empty once it has gone. */
export async function lineage(x: Connection, window: number): Promise<number[]> {
  const tree = await x.ask('QueryTree', window);
  if (!tree?.parent) return [];
  return tree.parent === x.root ? [window] : [window, ...(await lineage(x, tree.parent))];
}

export async function pointer(x: Connection): Promise<{ point: Point; over: number; buttons: number }> {
  const { rootX, rootY, child, keyMask } = await x.demand('QueryPointer', x.root);
  return { point: { x: rootX, y: rootY }, over: child, buttons: (keyMask >> 8) & 0b11111 };
}

/** The windows at a point, outermost first. */
export async function windowsAt(x: Connection, point: Point, parent = x.root): Promise<number[]> {
  const found = await x.ask('TranslateCoordinates', x.root, parent, point.x, point.y);
  return found?.child ? [found.child, ...(await windowsAt(x, point, found.child))] : [];
}

/** The lineage of the window that gets the keys. */
export async function focusLineage(x: Connection): Promise<number[]> {
  const { focus } = await x.demand('GetInputFocus');
  return lineage(x, focus === POINTER_ROOT || focus === x.root ? (await pointer(x)).over : focus);
}

/** The local process that created the window, as the server knows it. */
export async function processOf(x: Connection, window: number): Promise<number | undefined> {
  const ids = await x.ask('res.QueryClientIds', [{ client: window, mask: LOCAL_PID }]);
  return ids?.[0]?.value[0];
}

/** Those of the window's program, as far as its other windows give it away. */
export async function quirksOf(x: Connection, window: number | undefined): Promise<Partial<Quirks>> {
  if (window === undefined) return {};
  const siblings = (await rootChildren(x)).filter((child) => x.creatorOf(child) === x.creatorOf(window));
  return quirksBy('siblingName', ...(await Promise.all(siblings.map((sibling) => text(x, sibling, 'WM_NAME')))));
}

/** Relative to the window. Undefined when the server cannot tell. */
export async function shapeOf(x: Connection, window: number, kind: number): Promise<Rect[] | undefined> {
  const found = await x.ask('shape.GetRectangles', window, kind);
  return found?.rectangles.map(([left, top, width, height]) => ({ x: left, y: top, width, height }));
}
