import { deviceFailure } from '../../../src-shared/failure';
import { contains, intersect, type Point, type Rect } from '../../../src-shared/geometry';
import type { AppWindow } from '../../ports/device';
import { betweenMonitors, ownWindowInTheWay } from '../failures';
import type { OwnHandles } from '../native/system';
import { focusedApplication, focusedWindow } from './accessibility';
import { appNameOf } from './applications';
import { Displays } from './displays';
import { cf, constant, fieldOf, itemsOf, numberOf, owning, pointers, rectIn, textOf } from './foundation';
import { checkUnlocked } from './permissions';
import { cg, GRAPHICS } from './quartz';

const [ALL, ON_SCREEN_ONLY] = [0, 1];
const LEVEL = { normal: 0, modal: 8, dock: 20, popup: 101, overlay: 102, help: 200 };
const BEST_RESOLUTION = 8;
/** kCGImageAlphaNoneSkipFirst in 32-bit little-endian order, which is blue, green, red and an unused byte. */
const BGRX = 6 | (2 << 12);
/** The overlay's tinted edges let clicks through. In points. */
const EDGE = 8;

interface Listed {
  id: number;
  pid: number;
  level: number;
  title: string;
  owner: string;
  isClear: boolean;
  isShown: boolean;
  /** In points. */
  place: Rect;
}

function list(which: number): Listed[] {
  const read = (windows: bigint): Listed[] =>
    itemsOf(windows).map((window) => ({
      id: numberOf(fieldOf(window, 'kCGWindowNumber')),
      pid: numberOf(fieldOf(window, 'kCGWindowOwnerPID')),
      level: numberOf(fieldOf(window, 'kCGWindowLayer')),
      title: textOf(fieldOf(window, 'kCGWindowName')),
      owner: textOf(fieldOf(window, 'kCGWindowOwnerName')),
      isClear: numberOf(fieldOf(window, 'kCGWindowAlpha')) === 0,
      isShown: numberOf(fieldOf(window, 'kCGWindowIsOnscreen')) !== 0,
      place: rectIn(fieldOf(window, 'kCGWindowBounds')),
    }));
  return owning(cg.CGWindowListCopyWindowInfo(which, 0), read) ?? [];
}

/** Electron's handles are addresses in its own process, so its windows are known by that process, our parent. */
function isOurs({ pid }: Listed, own: OwnHandles): boolean {
  return own.length > 0 && pid === process.ppid;
}

/** The Dock, the menu bar and notifications are left out: some of them are clear windows as large as the screen. */
function isWindow({ level, place, isClear }: Listed): boolean {
  const isListed = (level >= LEVEL.normal && level < LEVEL.dock) || isPopup(level);
  return isListed && !isClear && Math.min(place.width, place.height) > EDGE;
}

function isPopup(level: number): boolean {
  return level >= LEVEL.popup && level <= LEVEL.help && level !== LEVEL.overlay;
}

function focusedIn(shown: readonly Listed[]): { pid?: number; id?: number } {
  const pid = focusedApplication() ?? shown.find(({ level }) => level === LEVEL.normal)?.pid;
  const own = shown.filter((window) => window.pid === pid && !isPopup(window.level));
  const id = pid === undefined ? undefined : focusedWindow(pid);
  const window =
    own.find((one) => one.id === id) ?? own.find(({ level }) => level === LEVEL.normal || level === LEVEL.modal);
  return { pid, id: window?.id };
}

/** A sheet is a window without a title of its own, which hangs in the middle of the one right behind it. */
function sheetOwner(sheet: Listed, shown: readonly Listed[]): Listed | undefined {
  const behind = shown.slice(shown.indexOf(sheet) + 1).find(({ pid }) => pid === sheet.pid);
  if (!behind || !sheet.isShown || sheet.level !== behind.level || sheet.title !== '') return undefined;
  const middle = ({ x, width }: Rect): number => x + width / 2;
  const isCentred = Math.abs(middle(sheet.place) - middle(behind.place)) <= 2;
  return isCentred && sheet.place.y > behind.place.y && sheet.place.y < behind.place.y + behind.place.height
    ? behind
    : undefined;
}

/** A sheet takes the keyboard from its window. */
function frontOf(focused: number | undefined, shown: readonly Listed[]): number | undefined {
  return focused && (shown.find((window) => sheetOwner(window, shown)?.id === focused)?.id ?? focused);
}

export function keyboardHolder(): string {
  const shown = list(ON_SCREEN_ONLY).filter(isWindow);
  return String(frontOf(focusedIn(shown).id, shown));
}

export function listWindows(own: OwnHandles): AppWindow[] {
  const displays = new Displays();
  // Only this list is in order.
  const onScreen = list(ON_SCREEN_ONLY).filter(isWindow);
  const focus = focusedIn(onScreen);
  const shown = onScreen.filter((window) => !isOurs(window, own));
  // Applications keep many windows that are never shown. Those have no title.
  const hidden = list(ALL).filter(
    (one) => !one.isShown && one.level === LEVEL.normal && one.title !== '' && isWindow(one) && !isOurs(one, own),
  );
  const front = frontOf(focus.id, shown);
  const popupOwner = ({ pid }: Listed): number | undefined =>
    pid === focus.pid ? front : shown.find((one) => one.pid === pid && !isPopup(one.level))?.id;
  const all = [...shown, ...hidden.filter(({ id }) => !shown.some((one) => one.id === id))];
  return all.map((window): AppWindow => {
    const owner = isPopup(window.level) ? popupOwner(window) : sheetOwner(window, shown)?.id;
    const isModal = !isPopup(window.level) && (owner !== undefined || window.level === LEVEL.modal);
    const frame = displays.inPixels(window.place);
    return {
      id: String(window.id),
      title: window.title,
      app: appNameOf(window.pid) ?? window.owner,
      pid: window.pid,
      kind: isPopup(window.level) ? 'popup' : isModal ? 'dialog' : 'normal',
      bounds: frame,
      frame,
      state: !window.isShown ? 'hidden' : window.id === front ? 'focused' : 'shown',
      owner: owner?.toString(),
      modal: isModal,
    };
  });
}

export function recipient(point: Point | undefined, own: OwnHandles): string {
  checkUnlocked();
  const displays = new Displays();
  const place = point && displays.inPoints(point);
  if (point && place && !displays.places.some((display) => contains(display, place))) throw betweenMonitors(point);
  const isSolid = (one: Listed): boolean =>
    isOurs(one, own) ? Math.min(one.place.width, one.place.height) > EDGE : isWindow(one);
  const shown = list(ON_SCREEN_ONLY).filter(isSolid);
  const pid = place ? shown.find((one) => contains(one.place, place))?.pid : focusedIn(shown).pid;
  if (own.length > 0 && pid === process.ppid) throw ownWindowInTheWay(point);
  return (pid && appNameOf(pid)) || '';
}

/** Composed of every window but OSCAR's own. */
export function capture(rect: Rect, own: OwnHandles): Uint8Array {
  checkUnlocked();
  const displays = new Displays();
  const { width, height } = rect;
  // A picture is of whole points, so the one that is taken may reach a pixel past the region.
  const [near, far] = [rect, { x: rect.x + width, y: rect.y + height }].map((corner) => displays.inPoints(corner));
  const [x, y] = [Math.floor(near?.x ?? 0), Math.floor(near?.y ?? 0)];
  const points = { x, y, width: Math.ceil(far?.x ?? 0) - x, height: Math.ceil(far?.y ?? 0) - y };
  const taken = displays.inPixels(points);
  // A context counts from its bottom left corner.
  const place = { ...taken, x: taken.x - rect.x, y: rect.y + height - taken.y - taken.height };

  const ids = list(ON_SCREEN_ONLY).flatMap((window) => (isOurs(window, own) ? [] : window.id));
  const pixels = Buffer.alloc(width * height * 4);
  const draw = (image: bigint): true | undefined =>
    owning(cg.CGColorSpaceCreateWithName(constant('kCGColorSpaceSRGB', GRAPHICS)), (space) =>
      owning(cg.CGBitmapContextCreate(pixels, width, height, 8, width * 4, space, BGRX), (context) => {
        cg.CGContextDrawImage(context, place, image);
        return true as const;
      }),
    );
  const isDrawn = owning(cf.CFArrayCreate(null, pointers(ids), ids.length, null), (windows) =>
    owning(cg.CGWindowListCreateImageFromArray(points, windows, BEST_RESOLUTION), draw),
  );
  // Between displays there is nothing to take.
  if (isDrawn || !displays.places.some((display) => intersect(display, points))) return pixels;
  const remedy = 'Run "oscar doctor". Screen Recording may have been taken back, or macOS may be asking to confirm it.';
  throw deviceFailure('no-capture', 'macOS gave no picture of the screen.', remedy);
}
