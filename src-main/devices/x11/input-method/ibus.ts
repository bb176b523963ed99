import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { BusConnection } from '../../freedesktop/bus-connection';
import { readIfThere } from '../../freedesktop/files';
import { isRunning } from '../../freedesktop/processes';
import type { Buses, Framework } from './framework';
import { IBUS, withModes } from './ibus-modes';

/** It passes keys on. Only IBus's panel would change the keyboard's layout for it, and the panel is not asked. */
const PLAIN_ENGINE = 'xkb:us::eng';

interface Daemon {
  address: string;
  pid?: number;
}

async function daemonOf({ ibus: { address: given, folder }, display }: Buses): Promise<Daemon | undefined> {
  if (given) return { address: given };
  const ending = `-${/:(\d+)/.exec(display.name)?.[1]}`;
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(ending));
  for (const name of names.filter((one) => !one.includes('-wayland-'))) {
    const text = await readIfThere(path.join(folder, name));
    const [address, pid] = [/^IBUS_ADDRESS=(.+)$/m.exec(text)?.[1], Number(/^IBUS_DAEMON_PID=(\d+)$/m.exec(text)?.[1])];
    if (address && (await isRunning(pid))) return { address, pid };
  }
  return undefined;
}

/** IBus, if it is running with one engine for all windows, as it does unless told otherwise. */
export async function findIbus(buses: Buses): Promise<Framework | undefined> {
  const daemon = await daemonOf(buses);
  const bus = daemon && (await BusConnection.join(daemon.address).catch(() => undefined));
  if (!bus || !(await bus.call<boolean>(IBUS, 'GetUseGlobalEngine').catch(() => false))) {
    bus?.close();
    return undefined;
  }
  // It is an error while no engine has been chosen.
  const engine = (): Promise<string> =>
    bus.call<[type: string, attachments: unknown, name: string]>(IBUS, 'GetGlobalEngine').then(
      ([, , name]) => name,
      () => '',
    );
  const choose = (name: string): Promise<void> => bus.call(IBUS, 'SetGlobalEngine', 's', name);
  return {
    pids: [daemon?.pid],
    isPerWindow: false,
    isComposing: async () => !/^(xkb:|$)/.test(await engine()),
    async setAside() {
      const [name, modes] = [await engine(), await withModes(bus, ({ read }) => read())];
      await choose(PLAIN_ENGINE);
      return async () => {
        // The person may have chosen another meanwhile.
        if ((await engine()) !== PLAIN_ENGINE) return;
        await choose(name);
        await withModes(bus, ({ restore }) => restore(modes));
      };
    },
    close: () => bus.close(),
  };
}
