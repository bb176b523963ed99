import { NO_PONG_MS } from '../quirks/tk';
import type { Connection } from './connection';
import { numbers, shownAs } from './queries';

const PONG_MS = 2000;
const MANAGER_MS = 500;

/**
 * Resolves once the application has read the input sent so far, or has had fair time to. `windows` is a line of windows
 * inside one another, one of them the application's. The connection must be listening to the root's children.
 */
export async function caughtUp(x: Connection, windows: number[], noPongMs = NO_PONG_MS): Promise<void> {
  const window = await pingable(x, windows);
  if (window) await ping(x, window, windows, PONG_MS);
  else if (noPongMs > 0)
    await x.nextEvent((event) => event.name === 'UnmapNotify' && windows.includes(event.wid), noPongMs);
}

/** The one of these windows that answers pings. */
export async function pingable(x: Connection, windows: number[]): Promise<number | undefined> {
  const protocols = await Promise.all(windows.map((window) => numbers(x, window, 'WM_PROTOCOLS')));
  return windows[protocols.findIndex((offered) => offered.includes(x.atoms._NET_WM_PING))];
}

/** False when `ms` pass without an answer. `line` is the window with its ancestors. */
export async function ping(x: Connection, window: number, line: number[], ms: number): Promise<boolean> {
  const { WM_PROTOCOLS, _NET_WM_PING } = x.atoms;
  // A window that the input has closed never answers.
  const pong = x.nextEvent(
    (event) =>
      (event.name === 'ClientMessage' && event.data[0] === _NET_WM_PING && event.data[2] === window) ||
      (event.name === 'UnmapNotify' && line.includes(event.wid)),
    ms,
  );
  x.client.SendClientMessage(window, window, WM_PROTOCOLS, 32, [_NET_WM_PING, 0, window], 0);
  return !(await shownAs(x, window)) || (await pong) === true;
}

let moves = 0;

/**
 * Resolves once the window manager has dealt with what was asked of it so far, such as showing a dialog. It takes
 * requests in order, and moving a window is one. False when it does not answer.
 */
export async function managerCaughtUp(x: Connection): Promise<boolean> {
  const window = x.hiddenWindow;
  const moved = x.nextEvent((event) => event.name === 'ConfigureNotify' && event.wid1 === window, MANAGER_MS);
  // A move to the same place would go unannounced.
  x.client.MoveWindow(window, 1 + (++moves % 1000), 0);
  return (await moved) === true;
}
