import { BusConnection, DAEMON } from '../../freedesktop/bus-connection';
import type { Buses, Framework } from './framework';

const CONTROLLER = { destination: 'org.fcitx.Fcitx5', path: '/controller', interface: 'org.fcitx.Fcitx.Controller1' };
const ACTIVE = 2;

/** Fcitx 5, if it is running. */
export async function findFcitx(buses: Buses): Promise<Framework | undefined> {
  const bus = await BusConnection.join(buses.bus).catch(() => undefined);
  const ownerOf = async (name: string): Promise<number | undefined> =>
    bus?.askDaemon<number>('GetConnectionUnixProcessID', name).catch(() => undefined);
  // Asking the controller itself would start it.
  const pid = await ownerOf(CONTROLLER.destination);
  if (!bus || pid === undefined) {
    bus?.close();
    return undefined;
  }
  return {
    pids: [pid, await ownerOf(DAEMON)],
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
