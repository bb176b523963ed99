import { lacking } from '../ports/coverage';
import type { Tree } from '../ports/device';

export function withoutTree(absent: 'off' | 'frozen', ...omissions: string[]): Tree {
  return { absent, omissions, coverage: lacking(absent === 'off' ? 'no-tree' : 'frozen') };
}
