import type { Session } from '../../freedesktop/session';
import type { Connection } from '../connection';
import { numbers, processOf } from '../queries';
import { findFcitx } from './fcitx';
import { findIbus } from './ibus';

/** All that it takes to find a framework. */
export type Buses = Pick<Session, 'bus' | 'ibus' | 'display'>;

/** A running input method framework, such as IBus. */
export interface Framework {
  /** Its first process and its bus. Keys pass through those and their children, also while it composes nothing. */
  pids: (number | undefined)[];
  /** Whether it would make something else of keys, as Pinyin does. */
  isComposing(): Promise<boolean>;
  /** Lets keys through as they are. Gives the way to put it back as it was. */
  setAside(): Promise<() => Promise<void>>;
  /** It keeps its state for each window, and changes only that of the one with the keyboard. */
  isPerWindow: boolean;
  close(): void;
}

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
