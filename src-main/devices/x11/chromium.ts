import type { Connection } from './connection';
import { text } from './queries';

/** Whether the window's program is built on Chromium, as Electron applications are. All have this hidden window. */
export async function isChromium(x: Connection, window: number | undefined): Promise<boolean> {
  if (window === undefined) return false;
  const { children } = await x.demand<{ children: number[] }>((reply) => x.client.QueryTree(x.root, reply));
  const siblings = children.filter((child) => x.creatorOf(child) === x.creatorOf(window));
  const names = await Promise.all(siblings.map((sibling) => text(x, sibling, 'WM_NAME')));
  return names.some((name) => /^Chromium clipboard/i.test(name));
}
