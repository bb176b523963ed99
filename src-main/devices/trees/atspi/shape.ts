import type { ElementState } from '../../../../src-shared/elements';
import { area, grown, intersect } from '../../../../src-shared/geometry';
import { type TreeNode, VALUE_LIMIT } from '../../../ports/device';
import type { Toolkit } from './application';
import { COLLECTIONS, ITEMS, MENU_ITEMS, roles } from './roles';

/** Roles whose name or value may have to come from what they hold. */
export const COMPOSED = roles('button', 'link', 'tab', 'columnheader', 'combobox', ...ITEMS, ...MENU_ITEMS);
const CANVAS_PX = 100;
const WRAPPERS = roles('generic', 'group');

export function descendants(node: TreeNode): TreeNode[] {
  return node.children.flatMap((child) => [child, ...descendants(child)]);
}

function textsIn(node: TreeNode): string[] {
  return node.children.flatMap((child) => {
    if (child.role === 'text') return child.name || textsIn(child);
    return WRAPPERS.has(child.role) && !child.popup ? textsIn(child) : [];
  });
}

/** Gives a node whose children have been read the form that it has in every toolkit. */
export function shape(node: TreeNode, toolkit?: Toolkit): void {
  if (toolkit === 'gtk4') shapeGtk4(node);
  if (toolkit === 'gtk3' || toolkit === 'libreoffice') shapeGtk3(node);
  if (node.role === 'combobox') shapeCombo(node);
  else if (COMPOSED.has(node.role) && node.role !== 'row' && node.role !== 'listitem') {
    node.name ||= textsIn(node).join(' ').slice(0, VALUE_LIMIT);
    dropEchoes(node, node.name);
  } else if (node.role === 'heading') dropEchoes(node, node.name);
  if (node.role === 'menuitem') shapeOpener(node);
  if (toolkit === 'qt') shapeQt(node);
  if (toolkit === 'chromium' || toolkit === 'firefox') shapeWeb(node);
}

function remove(node: TreeNode, state: ElementState): void {
  node.states = node.states.filter((other) => other !== state);
}

function add(node: TreeNode, state: ElementState): void {
  if (!node.states.includes(state)) node.states.push(state);
}

function expand(node: TreeNode): void {
  remove(node, 'collapsed');
  add(node, 'expanded');
}

function dropEchoes(node: TreeNode, name: string): void {
  node.children = node.children.filter((child) => {
    if (WRAPPERS.has(child.role) && !child.popup) dropEchoes(child, name);
    const isBare = child.children.length === 0 && !child.states.includes('clickable');
    const saysNothing = child.name === name || child.name === '';
    return !(isBare && saysNothing && (child.role === 'text' || child.role === node.role || WRAPPERS.has(child.role)));
  });
}

/** An entry that opens a menu holds that menu's entries directly. */
function shapeOpener(node: TreeNode): void {
  node.children = node.children.flatMap((child) => {
    if (child.role !== 'menu' || child.states.includes('scrollable')) return [child];
    for (const entry of child.children) if (child.popup) entry.popup ??= child.popup;
    return child.children;
  });
  if (descendants(node).some(({ role }) => MENU_ITEMS.has(role))) {
    expand(node);
  }
}

function shapeCombo(node: TreeNode): void {
  const isList = (child: TreeNode): boolean => child.role === 'listbox' || child.popup !== undefined;
  const face = node.children.filter((child) => !isList(child)).flatMap((child) => [child, ...descendants(child)]);
  const field = face.find(({ role }) => role === 'textbox');
  const value =
    field?.value ??
    node.value ??
    face.findLast(({ role, name }) => role === 'text' || (role === 'button' && name))?.name;
  if (value !== undefined) node.value = value;
  // Beside a field, the button is the only way to open the list.
  if (!field) node.children = node.children.filter(isList);
  if (node.children.some(isList)) expand(node);
}

function shapeGtk3(node: TreeNode): void {
  // A notebook that hides its tabs still has one for each page.
  if (node.role === 'tab' && area(node.bounds) === 0 && !node.states.includes('offscreen')) {
    Object.assign(node, { role: 'generic', name: '', states: [] });
  }
  // A widget that takes the keyboard and exposes nothing, such as Thunar's icon view, draws its own contents.
  const isBlank = WRAPPERS.has(node.role) && node.children.length === 0 && node.states.includes('focusable');
  if (isBlank && Math.min(node.bounds.width, node.bounds.height) >= CANVAS_PX) node.role = 'canvas';
  // A cell that is drawn in several parts has a child for each, drawn or not.
  if (ITEMS.has(node.role) && node.role !== 'row' && node.children.every(({ role }) => role === 'cell')) {
    node.name ||= [...new Set(node.children.flatMap(({ name }) => name || []))].join(' ');
    node.children = node.children.filter(({ states, bounds }) => states.includes('clickable') && area(bounds) > 0);
  }
}

function shapeQt(node: TreeNode): void {
  const { role, children, states } = node;
  if (children.some((child) => child.role === 'generic' && child.children[0]?.role === 'scrollbar'))
    add(node, 'scrollable');
  // The current tab or row calls itself focused, wherever the keyboard is.
  if (role !== 'tablist' && (!COLLECTIONS.has(role) || states.includes('focused'))) return;
  for (const child of children.filter((each) => each.states.includes('focused'))) {
    remove(child, 'focused');
    if (role === 'tablist') add(child, 'selected');
  }
}

/** GTK 4 builds trees and tables out of lists, and leaves their meaning to the widgets in the rows. */
function shapeGtk4(node: TreeNode): void {
  if (node.role === 'option') {
    const [only] = node.children;
    for (const state of only?.states ?? []) if (state === 'expanded' || state === 'collapsed') add(node, state);
    // In later versions the row's expander is a button that holds its text.
    if (only?.role === 'button' && node.children.length === 1) node.name ||= only.name;
    if (only?.role === 'group' && only.name === textsIn(node).join(' ')) only.name = '';
  }
  if ((node.role === 'list' || node.role === 'listbox') && node.children.some(({ role }) => role === 'option')) {
    const isTree = node.children.some(({ states }) => states.includes('expanded') || states.includes('collapsed'));
    node.role = isTree ? 'tree' : 'listbox';
    for (const child of node.children) if (isTree && child.role === 'option') child.role = 'treeitem';
  }
  if ((node.role === 'tree' || node.role === 'table') && node.children[0]?.role === 'row') {
    node.role = 'table';
    for (const title of node.children[0].children.filter(({ role }) => role === 'generic')) {
      title.role = 'columnheader';
      shape(title, 'gtk4');
    }
    for (const cell of descendants(node)) if (cell.role === 'treeitem') cell.role = 'cell';
  }
}

function shapeWeb(node: TreeNode): void {
  if (node.role === 'window') {
    adoptChoices(node);
    markLoading(node);
    // Chromium draws its bubbles, such as "Save password?", over the page and in no window of their own.
    for (const child of node.children) if (child.role === 'alert' && child.children.length > 0) child.role = 'dialog';
  }
  // The options that a drop-down list has scrolled away lie outside its popup, and still belong to it.
  const popup = node.role === 'listbox' ? node.children.find((option) => option.popup)?.popup : undefined;
  if (popup) for (const option of node.children) option.popup = popup;
  if (node.role === 'document' || !node.states.includes('scrollable')) return;
  // What is pinned to the page is not clipped by the pane that holds it.
  const escapes = ({ states, bounds, popup, children }: TreeNode): boolean => {
    if (states.includes('offscreen') || popup) return false;
    const isOutside = area(bounds) > 0 && !intersect(grown(bounds, 2), node.bounds);
    return isOutside || (!states.includes('scrollable') && children.some(escapes));
  };
  if (node.children.some(escapes)) remove(node, 'scrollable');
}

/** Firefox marks a page as busy while the next is fetched. Chromium shows that only in its toolbar. */
export function markLoading(window: TreeNode, isStop?: (button: TreeNode) => boolean): void {
  const around = (node: TreeNode): TreeNode[] =>
    node.role === 'document' ? [node] : [node, ...node.children.flatMap(around)];
  const nodes = around(window);
  if (!nodes.some((one) => one.role === 'button' && (one.states.includes('busy') || isStop?.(one)))) return;
  for (const page of nodes) if (page.role === 'document') add(page, 'busy');
}

/** Firefox draws a page's drop-down list under a placeless combo box of the window, right by the true one. */
function adoptChoices(window: TreeNode): void {
  const standIn = window.children.find(({ role, bounds }) => role === 'combobox' && area(bounds) === 0);
  const list = standIn?.children[0];
  if (!list) return;
  const { x, y, width, height } = list.bounds;
  const gap = ({ bounds }: TreeNode): number =>
    Math.min(Math.abs(bounds.x - x), Math.abs(bounds.x + bounds.width - x - width)) +
    Math.min(Math.abs(bounds.y + bounds.height - y), Math.abs(y + height - bounds.y));
  const combos = descendants(window).filter((node) => node.role === 'combobox' && node !== standIn);
  const [owner] = combos.sort((a, b) => gap(a) - gap(b));
  if (!owner) return;
  owner.children = [{ ...list, name: '' }];
  expand(owner);
  window.children = window.children.filter((child) => child !== standIn);
}

/** GTK 4 and Qt reuse a row's objects for other data, so what the row says becomes part of its keys. */
export function keyByContent(row: TreeNode): void {
  const content = [row, ...descendants(row)].find(({ name }) => name)?.name ?? '';
  for (const node of [row, ...descendants(row)]) node.key = `${node.key}#${content.slice(0, 100)}`;
}
