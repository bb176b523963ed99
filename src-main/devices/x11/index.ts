import type { Device, DeviceDriver } from '../../ports/device';
import { connectTrees, diagnoseTrees } from '../trees/atspi';
import { createApps } from '../freedesktop/apps';
import { HABITS } from '../freedesktop/habits';
import type { Env } from './address';
import { findControls } from './controls';
import { diagnoseDisplay } from './diagnosis';
import { X11Input } from './input';
import { OwnWindows } from './own-windows';
import { createScreen } from './screen';
import { openSession } from './session';
import { closeWindow } from './windows';

/** The Linux desktop that `env` describes. Nothing is taken from this process's own environment. */
export function x11Driver(env: Env): DeviceDriver {
  return {
    connect: () => connect(env),
    diagnose: async () => (await Promise.all([diagnoseDisplay(env), diagnoseTrees(env)])).flat(),
  };
}

async function connect(env: Env): Promise<Device> {
  const x = await openSession(env);
  try {
    const own = new OwnWindows(x);
    const screen = createScreen(x, own);
    const input = new X11Input(x, env, own, await findControls(x));
    await x.sync();
    const trees = await connectTrees(env);
    return {
      platform: { name: 'Linux (X11)', habits: HABITS, lacks: [], home: env.HOME ?? '/' },
      screen,
      trees,
      input,
      apps: createApps(env, { list: () => screen.windows(), close: (id) => closeWindow(x, id) }),
      async close() {
        await Promise.all([input.close(), trees.close()]).finally(() => x.close());
      },
    };
  } catch (error) {
    x.close();
    throw error;
  }
}
