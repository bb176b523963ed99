import { Failure } from '../../../src-shared/failure';
import { intersect } from '../../../src-shared/geometry';
import type { Device, DeviceDriver, Screen } from '../../ports/device';
import type { Environment } from '../trees/atspi/bus';
import { connectTrees, diagnoseTrees } from '../trees/atspi';
import { deviceClosed } from '../failures';
import { createApps } from '../freedesktop/apps';
import { HABITS } from '../freedesktop/habits';
import { diagnoseDesktop } from './diagnosis';
import { WaylandInput } from './input';
import { OwnWindows } from './own-windows';
import { Sharing } from './sharing';
import { Shell } from './shell';
import { activateOwn, activateWindow, boundsOf, surfacesOf, wholePixels, windowsOf } from './windows';

const GNOME_HABITS =
  "The super key opens and closes the overview. GNOME's own permission dialogs are the user's to answer.";

/** The GNOME session that `env` describes. `home` is where the person's consent is remembered. */
export function waylandDriver(env: Environment, home: string): DeviceDriver {
  return {
    connect: () => connect(env, home),
    diagnose: async () => (await Promise.all([diagnoseDesktop(env, home), diagnoseTrees(env)])).flat(),
  };
}

async function connect(env: Environment, home: string): Promise<Device> {
  const shell = await Shell.connect(env);
  const trees = await connectTrees(env, async () => surfacesOf(await shell.scene())).catch((error: unknown) => {
    shell.bus.close();
    throw error;
  });
  const sharing = new Sharing(shell, env, home);
  const own = new OwnWindows(shell, env);
  const screen = createScreen(shell, sharing, own);
  const input = new WaylandInput(shell, sharing, own);
  return {
    platform: {
      name: 'Linux (GNOME on Wayland)',
      habits: `${HABITS} ${GNOME_HABITS}`,
      lacks: [],
      home: env.HOME ?? '/',
    },
    screen,
    trees,
    input,
    apps: createApps(env, { list: () => screen.windows(), close: (id) => shell.call('Close', 'u', Number(id)) }),
    obtainConsent: () => sharing.use(async () => {}),
    async close() {
      const closed = deviceClosed();
      await Promise.allSettled([input.close(closed), trees.close()]);
      sharing.close(closed);
      await own.close();
      shell.bus.close();
    },
  };
}

function createScreen(shell: Shell, sharing: Sharing, own: OwnWindows): Screen {
  return {
    bounds: async () => boundsOf(await shell.scene()),
    windows: async () => windowsOf(await shell.scene()),
    async capture(region) {
      const screen = boundsOf(await shell.scene());
      const rect = region ? intersect(wholePixels(region), screen) : screen;
      if (rect) return sharing.capture(rect);
      const message = `That region is not on the screen, which is ${screen.width}x${screen.height}.`;
      throw new Failure('script', 'off-screen', message, 'Choose a region on the screen.');
    },
    activate: (id, signal) => activateWindow(shell, id, signal),
    focusOwn: (handle, signal) => activateOwn(shell, handle, signal),
    exclude: (handles) => own.set(handles),
    onRedraw: (listener) => sharing.listen(listener),
  };
}
