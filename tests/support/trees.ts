import { afterAll, beforeAll, expect, vi } from 'vitest';
import { x11Driver } from '../../src-main/devices/x11/index';
import type { Extent } from '../../src-main/ports/coverage';
import type { AppWindow, Device, Tree, TreeNode, Trees } from '../../src-main/ports/device';
import type { Role } from '../../src-shared/elements';
import { centre, intersect } from '../../src-shared/geometry';
import { type Desktop, startDesktop } from './desktop';

export const signal = new AbortController().signal;

export function nodesOf(node: TreeNode | undefined): TreeNode[] {
  return node ? [node, ...node.children.flatMap(nodesOf)] : [];
}

export function eventually<T>(check: () => Promise<T> | T): Promise<T> {
  return vi.waitFor(check, { timeout: 30_000, interval: 50 });
}

/** A desktop for the tests of one file, with the device connected to it. */
export function useDesktop(screen = '1280x900') {
  const stage = {} as { desktop: Desktop; device: Device };
  beforeAll(async () => {
    stage.desktop = await startDesktop({ screen });
    stage.device = await x11Driver(stage.desktop.env).connect();
  });
  afterAll(async () => {
    await stage.device?.close();
    await stage.desktop?.stop();
  });
  return stage;
}

/** Reads the window whose title holds `title`, and clicks where its tree says that things are. */
export function lookAt({ desktop, device }: { desktop: Desktop; device: Device }, title: string) {
  const xdotool = (...words: (string | number)[]) => desktop.run('xdotool', ...words.map(String));
  const window = (): Promise<AppWindow> =>
    eventually(async () => {
      const found = (await device.screen.windows()).find((each) => each.kind !== 'popup' && each.title.includes(title));
      return found ?? expect.fail(`There is no window "${title}".`);
    });
  const popups = async () => (await device.screen.windows()).filter(({ kind }) => kind === 'popup');
  const read = async (extent: Extent = 'showing', trees: Trees = device.trees): Promise<Tree> =>
    trees.read(await window(), await popups(), extent, signal);
  const named = async (role: Role, name: string, extent?: 'all') =>
    nodesOf((await read(extent)).root).filter((node) => node.role === role && node.name === name);
  const find = (role: Role, name: string, extent?: 'all'): Promise<TreeNode> =>
    eventually(async () => (await named(role, name, extent))[0] ?? expect.fail(`There is no ${role} "${name}".`));
  /** The middle of the part that shows, once it has stood still for two readings. */
  const pointAt = (role: Role, name: string) =>
    eventually(async () => {
      const { bounds } = await find(role, name);
      expect((await find(role, name)).bounds).toEqual(bounds);
      const popup = (await popups()).find((each) => role === 'option' && intersect(each.bounds, bounds));
      const { x, y } = centre((popup && intersect(popup.bounds, bounds)) ?? bounds);
      await xdotool('mousemove', x - 1, y, 'mousemove', x, y);
    });
  const click = async (role: Role, name: string, button = 1) => {
    await pointAt(role, name);
    await xdotool('click', button);
  };
  return { window, popups, read, named, find, pointAt, click, xdotool };
}
export type Look = ReturnType<typeof lookAt>;
