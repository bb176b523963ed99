import { SessionBus } from '../../wayland/session-bus';
import type { Env } from '../address';
import type { Framework } from './framework';

const CONTROLLER = { destination: 'org.fcitx.Fcitx5', path: '/controller', interface: 'org.fcitx.Fcitx.Controller1' };
const ACTIVE = 2;

/** Fcitx 5, if it is running. */
export async function findFcitx(env: Env): Promise<Framework | undefined> {
  const bus = await SessionBus.join(env).catch(() => undefined);
  // Asking the controller itself would start it.
  const pid = await bus?.askDaemon<number>('GetConnectionUnixProcessID', CONTROLLER.destination).catch(() => undefined);
  if (!bus || pid === undefined) {
    bus?.close();
    return undefined;
  }
  return {
    pid,
    isPerWindow: true,
    isComposing: async () => !/^(keyboard-|$)/.test(await bus.call<string>(CONTROLLER, 'CurrentInputMethod')),
    async setAside() {
      const wasActive = (await bus.call<number>(CONTROLLER, 'State')) === ACTIVE;
      await bus.call(CONTROLLER, 'Deactivate');
      return async () => (wasActive ? bus.call(CONTROLLER, 'Activate') : undefined);
    },
    close: () => bus.close(),
  };
}
