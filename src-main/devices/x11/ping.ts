import type { Connection } from './connection';
import { numbers, shownAs } from './queries';

const PONG_MS = 2000;
/** What an application that cannot be asked is given instead. */
const NO_PONG_MS = 100;

/**
 * Resolves once the application has read the input sent so far, or has had fair time to. `windows` is a line of windows
 * inside one another, one of them the application's. The connection must be listening to the root's children.
 */
export async function caughtUp(x: Connection, windows: number[], noPongMs = NO_PONG_MS): Promise<void> {
  const { WM_PROTOCOLS, _NET_WM_PING } = x.atoms;
  const protocols = await Promise.all(windows.map((window) => numbers(x, window, 'WM_PROTOCOLS')));
  const window = windows[protocols.findIndex((offered) => offered.includes(_NET_WM_PING))];
  if (!window && noPongMs === 0) return;
  // A window that the input has closed never answers.
  const pong = x.nextEvent(
    (event) =>
      (event.name === 'ClientMessage' && event.data[0] === _NET_WM_PING && event.data[2] === window) ||
      (event.name === 'UnmapNotify' && windows.includes(event.wid)),
    window ? PONG_MS : noPongMs,
  );
  if (window) x.client.SendClientMessage(window, window, WM_PROTOCOLS, 32, [_NET_WM_PING, 0, window], 0);
  if (!window || (await shownAs(x, window))) await pong;
}
