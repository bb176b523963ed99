import { release, type, version as edition } from 'node:os';
import { version } from '../../package.json';
import { setupFailure } from '../../src-shared/failure';
import { intersect, type Rect } from '../../src-shared/geometry';
import { clock } from '../base/clock';
import type { Blocklist } from '../screen/blocklist';
import type { Scene, WindowView } from '../screen/control';
import { masksOf } from '../screen/masks';
import type { Sight } from '../screen/sight';
import { cutsOf } from '../ports/coverage';
import { type AppWindow, type Capture, VALUE_LIMIT } from '../ports/device';
import { BLOCKED, RAW_FORMAT, RAW_VERSION, type RawFile } from '../ports/raw';

const GREY = 0x80;
const never = new AbortController().signal;

/** What would give a blocked application away elsewhere, as in a taskbar. */
export function namesOfBlocked(stack: readonly AppWindow[], blocklist: Blocklist): string[] {
  const blocked = stack.filter((window) => window.kind === 'normal' && blocklist.hasWindow(window, stack));
  // A window that is blocked by its title shares its application with others.
  return blocked.flatMap(({ app, title }) => (blocklist.hasName(app) ? [app, title] : [title]));
}

/** What the driver gets from the system, of the windows that an observation would read. */
export async function rawLook(sight: Sight): Promise<RawFile> {
  const { device, blocklist, redactor } = sight;
  if (!device.trees.raw) {
    const remedy = 'Give a desktop or a phone as the device.';
    throw setupFailure('no-raw', `A raw file cannot be saved of ${device.platform.name}.`, remedy);
  }
  const quick = await sight.scan({}, never);
  const scene = quick.views.some(isCutShort) ? await sight.scan({ extent: 'everything' }, never) : quick;
  const capture = await device.screen.capture();
  const masks = [...masksOf(scene, await sight.stack(), sight), ...(await unsureParts(scene, sight))];
  const { stack } = scene;
  const windows = scene.views.map(({ window }) => window);
  const popups = stack.filter((window) => window.kind === 'popup' && !blocklist.hasWindow(window, stack));
  const discretion = {
    hide: (text: string) => redactor.text(text),
    isBlocked: (app: string) => blocklist.hasName(app),
  };
  const { name, blindNotch } = device.platform;
  return {
    format: RAW_FORMAT,
    version: RAW_VERSION,
    madeAt: new Date(clock.date()).toISOString(),
    versions: {
      oscar: version,
      system: `${type()} ${release()} (${edition()}), ${process.arch}`,
      node: process.versions.node,
      ...(process.versions.electron && { electron: process.versions.electron }),
    },
    platform: { name, blindNotch },
    screen: capture.rect,
    windows: stack.flatMap((window, index) => listed(window, index, stack, sight)),
    read: windows.map(({ id }) => id),
    trees: await device.trees.raw(windows, popups, discretion),
    picture: (await pngOf(capture, masks)).toString('base64'),
  };
}

function isCutShort({ coverage }: WindowView): boolean {
  return cutsOf(coverage).length > 0;
}

/** Where a secret may show that is in no control of the scene: a tree has only the beginning of a long text. */
async function unsureParts({ views }: Scene, { device, redactor }: Sight): Promise<Rect[]> {
  const parts = views.filter(isCutShort).flatMap(({ exposed }) => exposed);
  for (const { key, name, value = '', visible } of views.flatMap(({ controls }) => controls)) {
    if (!visible || Math.max(name.length, value.length) < VALUE_LIMIT - 1) continue;
    const text = (await device.trees.passage(key, never).catch(() => undefined))?.text;
    if (text === undefined || redactor.text(text) !== text) parts.push(visible);
  }
  return parts;
}

/** Of a blocked window only the place stays, so that what it covers is still covered. On a phone an id is a name too. */
function listed(window: AppWindow, index: number, stack: AppWindow[], { blocklist, redactor }: Sight): AppWindow | [] {
  const { id, title, app, pid, kind, bounds, frame, state, owner, modal, runsCommands } = window;
  const place = { kind, bounds, frame, state, modal };
  if (!blocklist.hasWindow(window, stack))
    return { id, title: redactor.text(title), app: redactor.text(app), pid, ...place, owner, runsCommands };
  return state === 'hidden' ? [] : { id: `blocked-${index}`, title: '', app: BLOCKED, ...place };
}

async function pngOf({ rect, pixels }: Capture, masks: readonly Rect[]): Promise<Buffer> {
  const { width, height } = rect;
  const rgb = Buffer.alloc(width * height * 3);
  for (let from = 0, to = 0; to < rgb.length; from += 4, to += 3) {
    rgb[to] = pixels[from + 2] ?? 0;
    rgb[to + 1] = pixels[from + 1] ?? 0;
    rgb[to + 2] = pixels[from] ?? 0;
  }
  for (const mask of masks.flatMap((one) => intersect(one, rect) ?? [])) {
    for (let y = mask.y - rect.y; y < mask.y - rect.y + mask.height; y++) {
      const start = 3 * (y * width + mask.x - rect.x);
      rgb.fill(GREY, start, start + 3 * mask.width);
    }
  }
  const { default: sharp } = await import('sharp');
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
}
