import type { Connection } from '../connection';
import { numbers, processOf } from '../queries';
import { findFcitx } from './fcitx';
import type { Buses, Framework } from './framework';
import { findIbus } from './ibus';

/** Fcitx comes first, because it also poses as IBus. */
export async function findFramework(buses: Buses): Promise<Framework | undefined> {
  return (await findFcitx(buses)) ?? findIbus(buses);
}

/** Every framework also offers itself through X's own protocol for input methods, with one of these windows. */
export async function inputServers(x: Connection): Promise<number[]> {
  const servers = await numbers(x, x.root, 'XIM_SERVERS');
  const owners = servers.map((atom) => x.ask('GetSelectionOwner', atom));
  return (await Promise.all(owners)).flatMap((owner) => owner || []);
}

/** The processes that keys may pass through, with their children. IBus's server for X is no child of IBus. */
export async function relaysOf(x: Connection, { pids }: Framework): Promise<number[]> {
  const servers = await Promise.all((await inputServers(x)).map((window) => processOf(x, window)));
  return [...new Set([...pids, ...servers])].filter((one) => one !== undefined);
}
