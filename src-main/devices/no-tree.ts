import type { Role } from '../../src-shared/elements';
import type { Rect } from '../../src-shared/geometry';
import { lacking } from '../ports/coverage';
import type { AppWindow, Tree, TreeNode } from '../ports/device';

export function withoutTree(absent: 'off' | 'frozen', ...omissions: string[]): Tree {
  return { absent, omissions, coverage: lacking(absent === 'off' ? 'no-tree' : 'frozen') };
}

export function bareNode(key: string, role: Role, bounds: Rect): TreeNode {
  return { key, role, name: '', states: [], bounds, children: [] };
}

/** For a window that is not to be read from its pixels either. */
export function emptyTree({ id, bounds }: AppWindow, ...omissions: string[]): Tree {
  return { root: bareNode(`window:${id}`, 'window', bounds), omissions, coverage: lacking('no-tree') };
}
