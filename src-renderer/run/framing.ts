import type { Action } from '../../src-shared/action';
import type { Frame, Mark } from '../../src-shared/elements';
import { area, centre, contains, hull, intersect, type Point, type Rect, type Size } from '../../src-shared/geometry';

/** The closest view shows this many screen pixels for each of the picture's, which keeps text legible. */
const CLOSEST = 1.25;
const NEIGHBOURS = 4;

/** The part of the screen to show in a box of `size`: around the action, or else around all that has a mark. */
export function cropOf({ screen, marks }: Frame, action: Action | undefined, size: Size, whole: boolean): Rect {
  const points = [action?.point, action?.to].flatMap((point) => (point ? [{ ...point, width: 1, height: 1 }] : []));
  const subject = whole
    ? screen
    : (hull([...points, ...(action?.target ? [action.target.bounds] : [])]) ??
      hull(marks.map(({ bounds }) => bounds)) ??
      screen);
  const fit = ({ width, height }: Size): number => Math.max(width / size.width, height / size.height);
  const scale = Math.min(fit(screen), Math.max(CLOSEST * devicePixelRatio, fit(subject) * 1.2));
  const [width, height] = [size.width * scale, size.height * scale];
  const place = (middle: number, length: number, start: number, room: number): number =>
    length > room ? start - (length - room) / 2 : Math.max(start, Math.min(start + room - length, middle - length / 2));
  return {
    x: place(centre(subject).x, width, screen.x, screen.width),
    y: place(centre(subject).y, height, screen.y, screen.height),
    width,
    height,
  };
}

/** The few marks nearest to the target, which help to tell it from its like. */
export function neighboursOf(marks: readonly Mark[], target: Mark): Mark[] {
  const middle = centre(target.bounds);
  const distance = ({ bounds }: Mark): number => Math.hypot(centre(bounds).x - middle.x, centre(bounds).y - middle.y);
  return marks
    .filter(({ id, role, bounds }) => id !== target.id && role !== 'text' && !contains(bounds, middle))
    .toSorted((a, b) => distance(a) - distance(b))
    .slice(0, NEIGHBOURS);
}

/** Beside its mark, on the first side where it covers no other. */
export function badgeAt({ id, bounds }: Mark, size: Size, gap: number, marks: readonly Mark[]): Point {
  const { x, y, width, height } = bounds;
  const right = { x: x + width + gap, y };
  const sides = [right, { x: x - gap - size.width, y }, { x, y: y + height + gap }, { x, y: y - gap - size.height }];
  const isFree = (side: Point): boolean =>
    !marks.some(
      (other) =>
        other.id !== id && intersect(other.bounds, { ...side, ...size }) && !contains(other.bounds, centre(bounds)),
    );
  return sides.find(isFree) ?? right;
}

export function markAt(marks: readonly Mark[], point: Point): Mark | undefined {
  return marks.filter(({ bounds }) => contains(bounds, point)).toSorted((a, b) => area(a.bounds) - area(b.bounds))[0];
}

export const captionOf = ({ id, role, name }: Mark): string => `${id} · ${name ? `${name} (${role})` : role}`;
