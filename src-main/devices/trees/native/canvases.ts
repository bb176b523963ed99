import { area, commonArea, subtract } from '../../../../src-shared/geometry';
import type { AppWindow, TreeNode } from '../../../ports/device';
import { bareNode } from '../../no-tree';
import { roles } from '../atspi/roles';
import { descendants } from '../atspi/shape';
import type { Walk } from './walk';

const CANVAS_PX = 100;
/** These say nothing of what a window shows, whatever they are called. */
const SHELLS = roles('group', 'generic', 'window', 'document', 'canvas', 'scrollbar', 'separator');

function isContent({ role, states }: TreeNode): boolean {
  return !SHELLS.has(role) || (role !== 'document' && states.includes('clickable'));
}

function holdsContent(node: TreeNode): boolean {
  return isContent(node) || node.children.some(holdsContent);
}

/**
 * The system gives every window a title bar, and some a menu bar. If it has no more than those, it draws itself, and
 * the rest of it becomes one canvas. False if it has more.
 */
export function coverBareWindow(root: TreeNode, window: AppWindow, { parts }: Walk): boolean {
  const isFrame = (node: TreeNode): boolean =>
    parts.get(node.key)?.isFrame === true ||
    node.role === 'menubar' ||
    (node.role === 'text' && node.name === root.name);
  const frame = root.children.filter(isFrame);
  if (root.children.some((child) => !isFrame(child) && holdsContent(child))) return false;
  const [bounds = window.bounds] = subtract(
    window.bounds,
    frame
      .filter(({ role }) => role !== 'text')
      .map(({ bounds: bar }) => ({ ...window.bounds, y: bar.y, height: bar.height })),
  ).sort((a, b) => area(b) - area(a));
  root.children = [...frame, bareNode(`canvas:${window.id}`, 'canvas', bounds)];
  return true;
}

/** A large pane that holds nothing draws its own contents, unless it only lies behind or over what others hold. */
export function markCanvases(root: TreeNode, { empty }: Walk): void {
  const outsidePages = (node: TreeNode): TreeNode[] =>
    node.children.flatMap((child) => [child, ...(child.role === 'document' ? [] : outsidePages(child))]);
  const all = outsidePages(root);
  const isBlank = ({ key, role, bounds }: TreeNode): boolean =>
    empty.has(key) && SHELLS.has(role) && role !== 'canvas' && Math.min(bounds.width, bounds.height) >= CANVAS_PX;
  for (const pane of all.filter(isBlank)) {
    const isShared = (other: TreeNode): boolean =>
      commonArea(pane.bounds, other.bounds) >= area(pane.bounds) / 2 &&
      (other.role === 'canvas' || holdsContent(other)) &&
      !descendants(other).includes(pane);
    if (pane.role !== 'document' && !all.some(isShared)) pane.role = 'canvas';
  }
}
