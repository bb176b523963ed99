import type { Diagnosis } from '../../../src-shared/failure';
import { centre } from '../../../src-shared/geometry';
import type { AppWindow, Device, Gesture, TreeNode } from '../../ports/device';
import { ASCII, eventually, fault, NEVER, nodesOf, PATIENCE_MS, proof, tap } from './steps';

/** More than a caret has. */
const TEXT_PIXELS = 400;

/**
 * OSCAR installs nothing on a phone, so there it uses the search field of the settings, which is open and has the
 * keyboard. What the field received is known only from its tree.
 */
export async function proveOnPhone(device: Device, patience = PATIENCE_MS): Promise<Diagnosis[]> {
  const inFront = async (): Promise<AppWindow | undefined> =>
    (await device.screen.windows()).find(({ state, app }) => state === 'focused' && /settings/i.test(app));
  const fieldNow = async (): Promise<TreeNode | undefined> => {
    const window = await inFront();
    return window && (await nodesOf(device, window)).find(({ role }) => role === 'textbox');
  };
  const holds = (text: string): Promise<unknown> =>
    eventually(async () => (await fieldNow())?.value === text, patience);
  async function send(gesture: Gesture): Promise<void> {
    if (!(await inFront())) throw fault('Another application is in front, so nothing was sent.', 'Try again.');
    await device.input.perform(gesture, NEVER);
  }

  let found: TreeNode | undefined;
  const tree = await proof('tree', async () => {
    found = await eventually(fieldNow, patience);
    if (found) return "The tree lists the settings' search field.";
    throw fault("The tree does not list the settings' search field.", 'End other automation tools, such as Appium.');
  });
  if (!found) return [tree];
  const { bounds } = found;
  // A failure is reported below, by the second capture.
  const before = await device.screen.capture(bounds).catch(() => undefined);

  const typing = await proof('typing', async () => {
    await send({ kind: 'type', text: ASCII, into: 'field' });
    if (await holds(ASCII)) return `The field holds exactly ${JSON.stringify(ASCII)}.`;
    const message = `The field holds ${JSON.stringify((await fieldNow())?.value)} instead of ${JSON.stringify(ASCII)}.`;
    throw fault(message, "Switch the phone's keyboard to English, and try again.");
  });
  if (typing.status !== 'ok') return [tree, typing];

  const capture = await proof('capture', async () => {
    const { pixels } = await device.screen.capture(bounds);
    const changed = pixels.filter((byte, at) => at % 4 === 1 && byte !== before?.pixels[at]).length;
    if (before && changed > TEXT_PIXELS) return 'A screenshot shows the field change as it is typed into.';
    throw fault('A screenshot does not show what was typed.', "Try an emulator's other graphics mode.");
  });

  const click = await proof('click', async () => {
    const now = (await fieldNow())?.bounds ?? bounds;
    await send(tap({ x: now.x + 1, y: centre(now).y }));
    await send({ kind: 'type', text: '1', into: 'field' });
    if (await holds(`1${ASCII}`)) return 'A tap at the start of the field put the caret there.';
    throw fault('A tap at the start of the field did not move the caret.', 'Allow adb to send input.');
  });
  return [capture, tree, click, typing];
}
