import { intersect, type Rect } from '../../../src-shared/geometry';
import type { AppWindow } from '../../ports/device';
import { bind } from '../native/binding';
import { inAttribute, inWindow, SERVICES } from './accessibility';
import { cf, itemsOf, type Ref, textOf } from './foundation';

const values = bind(SERVICES, ['uint8_t AXValueGetValue(Ref value, uint32_t type, void *out)']);

const [POINT, SIZE] = [1, 2];
const MOST_ELEMENTS = 1500;
/** The library rounds places to whole points. */
const SLACK = 1.5;

/**
 * The AXURL of the element of a window that has this role and this place, in points. The tree library neither passes that
 * on nor gives its own elements away. Undefined unless all that fit agree, as a frame can have just the place of its page.
 */
export function addressAt({ pid = 0, id }: AppWindow, role: string, place: Rect): string | undefined {
  const found = new Set<string | undefined>();
  let left = MOST_ELEMENTS;
  const visit = (element: Ref): void => {
    if (left-- <= 0) return;
    const own = placeOf(element);
    if (own.width > 0 && own.height > 0 && !intersect(own, place)) return;
    const isThere = (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(own[side] - place[side]) < SLACK);
    if (isThere && inAttribute(element, 'AXRole', textOf) === role) found.add(inAttribute(element, 'AXURL', urlText));
    // Only what is about as large can hold it, which spares the whole of a page's content.
    const mayHold = own.width * own.height === 0 || own.width + SLACK >= place.width;
    if (mayHold) inAttribute(element, 'AXChildren', (children) => itemsOf(children).forEach(visit));
  };
  inWindow(pid, Number(id), visit);
  return found.size === 1 && left >= 0 ? [...found][0] : undefined;
}

function urlText(url: Ref): string | undefined {
  return textOf(cf.CFGetTypeID(url) === cf.CFURLGetTypeID() ? cf.CFURLGetString(url) : url) || undefined;
}

function placeOf(element: Ref): Rect {
  const pairOf = (name: string, type: number): [number, number] => {
    const pair = Buffer.alloc(16);
    inAttribute(element, name, (value) => values.AXValueGetValue(value, type, pair));
    return [pair.readDoubleLE(0), pair.readDoubleLE(8)];
  };
  const [[x, y], [width, height]] = [pairOf('AXPosition', POINT), pairOf('AXSize', SIZE)];
  return { x, y, width, height };
}
