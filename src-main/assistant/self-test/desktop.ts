import type { Diagnosis } from '../../../src-shared/failure';
import { area, centre, contains, hull, type Point, type Rect } from '../../../src-shared/geometry';
import type { AppWindow, Capture, Device } from '../../ports/device';
import type { TestPage } from '../../ports/parts';
import { ASCII, eventually, fault, NEVER, nodesOf, PATIENCE_MS, proof, tap } from './steps';

/** Of the page's button, and of the strip below it. */
const [ORANGE, BLUE] = [
  [224, 112, 16],
  [16, 80, 208],
] as const;
/** A display's colour profile moves values a little. */
const COLOUR_SLACK = 36;
const AIM_SLACK = 4;
const TEXTS = [ASCII, ' Größe Привет 谢谢 😀'];
const HANDS_OFF = 'Run it again, and leave the mouse and keyboard alone meanwhile.';
const SCALING = "Note your displays' layout and scaling, and report this as a bug.";

/** Where a colour fills long runs of pixels. An icon's few do not count. */
function patchOf({ rect, pixels }: Capture, [red, green, blue]: readonly [number, number, number]): Rect | undefined {
  const isNear = (at: number, value: number): boolean => Math.abs((pixels[at] ?? 0) - value) <= COLOUR_SLACK;
  const runs: Rect[] = [];
  for (let y = 0; y < rect.height; y++) {
    for (let x = 0, width = 0; x <= rect.width; x++) {
      const at = (y * rect.width + x) * 4;
      const isOn = x < rect.width && isNear(at, blue) && isNear(at + 1, green) && isNear(at + 2, red);
      if (!isOn && width > rect.width / 2) runs.push({ x: rect.x + x - width, y: rect.y + y, width, height: 1 });
      width = isOn ? width + 1 : 0;
    }
  }
  return hull(runs);
}

/** Capture, tree, click and typing, each judged by the page, and each tried even when another has failed. */
export async function proveOnPage(device: Device, page: TestPage, patience = PATIENCE_MS): Promise<Diagnosis[]> {
  const { screen, input } = device;
  const isOurs = ({ title }: AppWindow): boolean => title.includes(`self-test ${page.mark}`);
  const opened = await eventually(async () => (await screen.windows()).find(isOurs), 3 * PATIENCE_MS);
  if (!opened) throw fault('The window opened, but is not among those that OSCAR sees.', 'Mend the checks above.');
  await screen.activate(opened.id, NEVER);

  /** The window as it is now, if input at this point, or else at the keyboard, would go to it. */
  async function inFront(point?: Point): Promise<AppWindow> {
    const window = await eventually(async () => {
      const windows = (await screen.windows()).filter(({ state }) => state !== 'hidden');
      const top = windows.find(({ frame, state }) => (point ? contains(frame, point) : state === 'focused'));
      return top && isOurs(top) && (point !== undefined || page.received().hasFocus) && top;
    }, patience);
    if (window) return window;
    throw fault('Another window is in the way, so nothing was sent.', HANDS_OFF);
  }
  const current = async (): Promise<AppWindow> => (await screen.windows()).find(isOurs) ?? opened;

  let seen: Rect | undefined;
  const capture = await proof('capture', async () => {
    seen = await eventually(async () => {
      const picture = await screen.capture((await current()).bounds);
      const [button, strip] = [patchOf(picture, ORANGE), patchOf(picture, BLUE)];
      const isPage = button && strip && Math.abs(strip.y - button.y - button.height) <= AIM_SLACK;
      return isPage && area(button) > area(picture.rect) / 3 && button;
    }, patience);
    if (seen) return `A screenshot shows the window's colours, ${seen.width}x${seen.height} pixels of its button.`;
    throw fault('A screenshot does not show the window where it is.', 'Allow OSCAR to record the screen.');
  });

  let listed: Rect | undefined;
  const tree = await proof('tree', async () => {
    let button: Rect | undefined;
    listed = await eventually(async () => {
      const nodes = await nodesOf(device, await current());
      button = nodes.find(({ role, name }) => role === 'button' && name === 'Target')?.bounds;
      return button && (!seen || distance(centre(button), centre(seen)) <= 2 * AIM_SLACK) && button;
    }, patience);
    if (listed) return `The window's tree lists its button${seen ? ', where the screenshot shows it' : ''}.`;
    if (!button || !seen) throw fault("The window's tree does not list its button.", 'Turn on or allow accessibility.');
    const error = Math.round(distance(centre(button), centre(seen)));
    throw fault(`The tree puts the button ${error} pixels from where the screenshot shows it.`, SCALING);
  });

  const click = await proof('click', async () => {
    const target = seen ?? listed;
    const point = centre(target ?? (await current()).bounds);
    await inFront(point);
    // A pointer that strays would click on another window, so the page must first have felt it.
    const { moves } = page.received();
    for (const x of [point.x + 1, point.x]) await input.perform({ kind: 'move', point: { ...point, x } }, NEVER);
    if (!(await eventually(async () => page.received().moves > moves && page.received().pointer, patience)))
      throw fault(
        'The pointer did not reach the window, so no click was sent.',
        'Allow OSCAR to control the computer.',
      );
    await inFront(point);
    await input.perform(tap(point), NEVER);
    await eventually(async () => page.received().clicks > 0, patience);
    const { clicks, pointer } = page.received();
    if (clicks !== 1 || !pointer) throw fault(`The button received ${clicks} clicks instead of one.`, HANDS_OFF);
    const error = Math.round(distance(pointer, { x: 0, y: 0 }));
    if (target && error > 2 * AIM_SLACK) throw fault(`The click landed ${error} pixels from its aim.`, SCALING);
    return `The button received one click${target ? `, ${error} pixels from its aim` : ''}.`;
  });

  const typing = await proof('typing', async () => {
    // A device may send the one as keys and the other through the clipboard.
    for (const text of TEXTS) {
      await inFront();
      await input.perform({ kind: 'type', text, into: 'field' }, NEVER);
    }
    const sent = TEXTS.join('');
    if (await eventually(async () => page.received().text === sent, patience))
      return `The field received exactly ${JSON.stringify(sent)}.`;
    const message = `The field received ${JSON.stringify(page.received().text)} instead of ${JSON.stringify(sent)}.`;
    throw fault(message, 'Turn off any input method or key remapper, and try again.');
  });

  return [capture, tree, click, typing];
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
