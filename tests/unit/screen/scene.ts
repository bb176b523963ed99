import { label } from '../../../src-main/screen/labels';
import { place } from '../../../src-main/screen/placement';
import { Redactor } from '../../../src-main/screen/redactor';
import type { AppWindow, TreeNode } from '../../../src-main/ports/device';
import type { Role } from '../../../src-shared/elements';

type Box = [x: number, y: number, width: number, height: number];
const rect = ([x, y, width, height]: Box) => ({ x, y, width, height });
let made = 0;

export function node(role: Role, name: string, box: Box = [0, 0, 80, 20], more: Partial<TreeNode> = {}): TreeNode {
  return { key: `node-${++made}`, role, name, states: [], bounds: rect(box), children: [], ...more };
}

export function windowAt(id: string, box: Box, more: Partial<AppWindow> = {}): AppWindow {
  return {
    id,
    title: id,
    app: 'App',
    kind: 'normal',
    bounds: rect(box),
    frame: rect(box),
    state: 'shown',
    modal: false,
    ...more,
  };
}

/** The controls of an 800x600 window that holds these nodes, with other windows lying on it. */
export function controlsOf(children: TreeNode[], above: AppWindow[] = []) {
  const window = windowAt('main', [0, 0, 800, 600]);
  const root = node('window', 'main', [0, 0, 800, 600], { children });
  const controls = place(
    root,
    window,
    { stack: [...above, window], screen: rect([0, 0, 1000, 800]) },
    new Redactor([]),
  );
  label(controls);
  return controls;
}
