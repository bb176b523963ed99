import { type Diagnosis, failedBy } from '../../../src-shared/failure';
import { failed, type Finding, HOTKEYS_HEARD, ok, REINSTALL, STOP_KEY, tried, warning } from '../findings';
import type { Session } from '../freedesktop/session';
import { capture } from './capture';
import { Connection } from './connection';
import { checkHearing, checkSending } from './input-extensions';
import { startInputProcess } from './injector';
import { OwnWindows } from './own-windows';
import { screenBounds } from './queries';
import { SharedMemory } from './shared-memory';
import { windowManager } from './windows';

const CHECKS: Record<string, (x: Connection, session: Session) => Promise<Finding>> = {
  async Display(x, session) {
    const { width, height } = await screenBounds(x);
    return ok(`X11 display ${session.display.name}, ${width}x${height}.`);
  },
  async 'Window manager'(x) {
    const name = await windowManager(x);
    if (name !== undefined) return ok(`${name || 'A window manager'} is running.`);
    return warning(
      'No window manager is running, so windows cannot be restored or closed.',
      'Start one, such as Openbox.',
    );
  },
  async Capture(x) {
    await capture(x, new OwnWindows(x), new SharedMemory(x), { x: 0, y: 0, width: 1, height: 1 });
    const { composite, damage, fixes, shape } = x.extensions;
    const found = { Composite: composite, DAMAGE: damage, XFIXES: fixes, SHAPE: shape };
    const missing = Object.entries(found).flatMap(([name, extension]) => (extension ? [] : [name]));
    if (missing.length === 0) return ok('The screen can be read, also beneath the overlay.');
    return warning(
      `Without ${missing.join(' and ')}, OSCAR may miss changes and whatever lies beneath its overlay.`,
      `Start the X server with ${missing.map((name) => `"+extension ${name}"`).join(' and ')}.`,
    );
  },
  async Input(x, session) {
    checkSending(x);
    const worker = startInputProcess(session.variables);
    await worker.started.finally(() => {
      worker.kill();
      return worker.exited;
    });
    return ok('Clicks and keys can be sent.');
  },
  async [STOP_KEY](x) {
    checkHearing(x);
    return HOTKEYS_HEARD;
  },
};

/** Tries each ability without sending any input. Never rejects. */
export async function diagnoseDisplay(session: Session): Promise<Diagnosis[]> {
  let x: Connection;
  try {
    x = await Connection.open(session.display);
  } catch (error) {
    const dependent = failed('It needs a display.', 'Mend the display first.');
    return Object.keys(CHECKS).map((name, index) => ({
      name,
      ...(index === 0 ? failedBy(error, REINSTALL) : dependent),
    }));
  }
  const checks = Object.entries(CHECKS).map(([name, check]) => tried(name, () => check(x, session)));
  return Promise.all(checks).finally(() => x.close());
}
