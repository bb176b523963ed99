import { z } from 'zod';

/** `screen` is physical pixels of the whole desktop; `image` is pixels of the picture that a model is shown. */
export type Space = 'screen' | 'image' | 'window';
declare const space: unique symbol;

export interface Point<S extends Space = 'screen'> {
  x: number;
  y: number;
  readonly [space]?: S;
}
export interface Size {
  width: number;
  height: number;
}
export interface Rect<S extends Space = 'screen'> extends Point<S>, Size {}

export const pointSchema: z.ZodType<Point> = z.object({ x: z.number(), y: z.number() });
export const rectSchema: z.ZodType<Rect> = z.object({
  x: z.number(),
  y: z.number(),
  width: z.number(),
  height: z.number(),
});

/** How a picture relates to the screen: it shows `screen`, scaled to `image`. */
export interface Projection {
  screen: Rect;
  image: Size;
}

export function area({ width, height }: Size): number {
  return width > 0 && height > 0 ? width * height : 0;
}

export function centre<S extends Space>(rect: Rect<S>): Point<S> {
  return { x: Math.floor(rect.x + rect.width / 2), y: Math.floor(rect.y + rect.height / 2) };
}

export function contains<S extends Space>(rect: Rect<S>, { x, y }: Point<S>): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

export function sameRect<S extends Space>(a: Rect<S>, b: Rect<S>): boolean {
  return a.x === b.x && a.y === b.y && sameSize(a, b);
}

export function intersect<S extends Space>(a: Rect<S>, b: Rect<S>): Rect<S> | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function commonArea<S extends Space>(a: Rect<S>, b: Rect<S>): number {
  const common = intersect(a, b);
  return common ? area(common) : 0;
}

export function isInside<S extends Space>(inner: Rect<S>, outer: Rect<S>): boolean {
  const common = intersect(inner, outer);
  return common !== undefined && sameRect(common, inner);
}

export function grown<S extends Space>({ x, y, width, height }: Rect<S>, dx: number, dy = dx): Rect<S> {
  return { x: x - dx, y: y - dy, width: width + 2 * dx, height: height + 2 * dy };
}

/** What is left of `rect` once `covers` lie on it, as rectangles that do not overlap. */
export function subtract<S extends Space>(rect: Rect<S>, covers: readonly Rect<S>[]): Rect<S>[] {
  return covers.reduce<Rect<S>[]>((parts, cover) => parts.flatMap((part) => around(part, cover)), [rect]);
}

function around<S extends Space>(rect: Rect<S>, cover: Rect<S>): Rect<S>[] {
  const hole = intersect(rect, cover);
  if (!hole) return [rect];
  const right = hole.x + hole.width;
  const bottom = hole.y + hole.height;
  return [
    { x: rect.x, y: rect.y, width: rect.width, height: hole.y - rect.y },
    { x: rect.x, y: bottom, width: rect.width, height: rect.y + rect.height - bottom },
    { x: rect.x, y: hole.y, width: hole.x - rect.x, height: hole.height },
    { x: right, y: hole.y, width: rect.x + rect.width - right, height: hole.height },
  ].filter((part) => area(part) > 0);
}

/** The screen pixel under the middle of a picture's pixel. */
export function toScreen({ screen, image }: Projection, point: Point<'image'>): Point {
  return {
    x: screen.x + Math.floor(((point.x + 0.5) * screen.width) / image.width),
    y: screen.y + Math.floor(((point.y + 0.5) * screen.height) / image.height),
  };
}

export function toImage({ screen, image }: Projection, rect: Rect): Rect<'image'> {
  const scaleX = image.width / screen.width;
  const scaleY = image.height / screen.height;
  return {
    x: Math.round((rect.x - screen.x) * scaleX),
    y: Math.round((rect.y - screen.y) * scaleY),
    width: Math.max(1, Math.round(rect.width * scaleX)),
    height: Math.max(1, Math.round(rect.height * scaleY)),
  };
}

/** The smallest rectangle around them all. There has to be one at least. */
export function enclose<S extends Space>(parts: readonly Rect<S>[]): Rect<S> {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of parts) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** The same, where there may be none. */
export function hull(parts: readonly Rect[]): Rect | undefined {
  return parts.length > 0 ? enclose(parts) : undefined;
}

/** From 0 to 1: the share of their joint area that they have in common. */
export function likeness(a: Rect, b: Rect): number {
  const common = commonArea(a, b);
  return common && common / (area(a) + area(b) - common);
}
