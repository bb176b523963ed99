import { area } from '../../../src-shared/geometry';
import type { TreeNode } from '../../ports/device';
import { ancestors, type Control, isEditable, pageOf } from '../control';

const BROWSERS =
  /\b(chrom(e|ium)|firefox|navigator|(ms)?edge|safari|brave|opera|vivaldi|epiphany|librewolf|waterfox|floorp|falkon|konqueror|midori|qutebrowser|duckduckgo|sbrowser|iexplore)\b|^(web|arc|zen|orion|(\w+ )?(web|tor|zen|yandex|mullvad) browser)$/i;

export function isBrowserName(app: string): boolean {
  return BROWSERS.test(app);
}

/** The outermost nodes that fit. */
export function outermost(node: TreeNode, fits: (node: TreeNode) => boolean): TreeNode[] {
  return node.children.flatMap((child) => (fits(child) ? [child] : outermost(child, fits)));
}

/** The page of the tab in front. Beside it there may be side panels, and the pages of other tabs. */
export function mainPageOf(root: TreeNode): TreeNode | undefined {
  return outermost(root, ({ role, states, popup }) => role === 'document' || states.includes('offscreen') || !!popup)
    .filter(({ role, states, popup }) => role === 'document' && !states.includes('offscreen') && !popup)
    .sort((a, b) => area(b.bounds) - area(a.bounds))[0];
}

/** The browser's own first field. */
export function addressBarOf(root: TreeNode): TreeNode | undefined {
  const isField = ({ role, states }: TreeNode): boolean => role === 'textbox' || states.includes('editable');
  return outermost(root, (node) => node.role === 'document' || isField(node)).find(({ role }) => role !== 'document');
}

/** Whether this is a field of the browser's main window, and not of a page or a dialog. */
export function isBrowsersField(control: Control): boolean {
  const isInDialog = ancestors(control).some(({ role }) => role.endsWith('dialog'));
  return isEditable(control) && control.source === 'tree' && !pageOf(control) && !isInDialog;
}
