import type { Env } from '../address';
import type { Connection } from '../connection';
import { numbers } from '../queries';
import { findFcitx } from './fcitx';
import type { Framework } from './framework';
import { findIbus } from './ibus';

/** All that the keeper needs of an environment. */
export const VARIABLES = [
  'DISPLAY',
  'XAUTHORITY',
  'LD_LIBRARY_PATH',
  'HOME',
  'XDG_CONFIG_HOME',
  'XDG_RUNTIME_DIR',
  'DBUS_SESSION_BUS_ADDRESS',
  'IBUS_ADDRESS',
];

/** Fcitx comes first, because it also poses as IBus. */
export async function findFramework(env: Env): Promise<Framework | undefined> {
  return (await findFcitx(env)) ?? findIbus(env);
}

/** Every framework also offers itself through X's own protocol for input methods. */
export async function hasInputServer(x: Connection): Promise<boolean> {
  const servers = await numbers(x, x.root, 'XIM_SERVERS');
  const owners = servers.map((atom) => x.ask<number>((reply) => x.client.GetSelectionOwner(atom, reply)));
  return (await Promise.all(owners)).some(Boolean);
}
