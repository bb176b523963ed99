import type { ElementState, Role } from '../../../../src-shared/elements';
import type { NativeState, StateSet } from './protocol';

const NATIVE: Partial<Record<Role, string>> = {
  window: 'frame window',
  dialog: 'dialog file-chooser color-chooser font-chooser',
  alert: 'alert notification info-bar',
  status: 'status-bar',
  tooltip: 'tool-tip',
  document: 'document-frame document-spreadsheet document-presentation document-text document-web document-email',
  group: 'panel grouping landmark article scroll-pane calendar',
  form: 'form',
  toolbar: 'tool-bar',
  separator: 'separator',
  menubar: 'menu-bar',
  menu: 'menu popup-menu',
  menuitem: 'menu-item tearoff-menu-item',
  menuitemcheckbox: 'check-menu-item',
  menuitemradio: 'radio-menu-item',
  button: 'push-button toggle-button push-button-menu',
  link: 'link',
  checkbox: 'check-box',
  radio: 'radio-button',
  switch: 'switch',
  textbox: 'text entry password-text editbar date-editor',
  spinbutton: 'spin-button',
  slider: 'slider dial',
  combobox: 'combo-box',
  listbox: 'list-box',
  tablist: 'page-tab-list',
  tab: 'page-tab',
  list: 'list description-list',
  listitem: 'list-item',
  tree: 'tree tree-table',
  treeitem: 'tree-item',
  table: 'table',
  row: 'table-row',
  cell: 'table-cell',
  columnheader: 'column-header table-column-header',
  rowheader: 'row-header table-row-header',
  heading: 'heading',
  paragraph: 'paragraph block-quote',
  text: 'label static caption accelerator-label description-term description-value',
  img: 'image icon animation image-map desktop-icon chart',
  progressbar: 'progress-bar level-bar',
  scrollbar: 'scroll-bar',
  terminal: 'terminal',
  canvas: 'canvas drawing-area',
};

const ROLE_OF = new Map(
  Object.entries(NATIVE).flatMap(([role, natives]) => natives.split(' ').map((name) => [name, role as Role] as const)),
);

/** Thunar gives its scrolled window the second of these native roles. */
export const SCROLL_PANES: ReadonlySet<string> = new Set(['scroll-pane', 'directory-pane']);

/** What a node lies in, as far as that changes its role. */
export type Setting = 'plain' | 'menu' | 'choices' | 'tree';

export function roleOf(native: string, states: Pick<StateSet, 'has'>, setting: Setting): Role {
  const role = ROLE_OF.get(native) ?? 'generic';
  switch (role) {
    case 'menu':
      if (setting === 'choices') return 'listbox';
      // GTK 3 has one object for the entry that opens a menu and for that menu.
      return setting === 'menu' && native === 'menu' && states.has('selectable') ? 'menuitem' : role;
    case 'menuitem':
      return setting === 'choices' ? 'option' : role;
    case 'list':
      return setting === 'choices' || states.has('managesDescendants') ? 'listbox' : role;
    case 'listitem':
      return setting === 'choices' || states.has('selectable') ? 'option' : role;
    case 'cell':
      return setting === 'tree' ? 'treeitem' : setting === 'choices' ? 'option' : role;
    default:
      return role;
  }
}

export function settingInside(role: Role, outer: Setting): Setting {
  if (role === 'combobox' || role === 'listbox') return 'choices';
  if (role === 'menubar' || role === 'menu' || role === 'menuitem') return 'menu';
  if (role === 'tree') return 'tree';
  return role === 'generic' || role === 'group' || role === 'window' || role === 'row' ? outer : 'plain';
}

export function roles(...members: Role[]): ReadonlySet<Role> {
  return new Set(members);
}

export const MENU_ITEMS = roles('menuitem', 'menuitemcheckbox', 'menuitemradio');
export const PRESSABLE = roles(
  'button',
  'link',
  'checkbox',
  'radio',
  'switch',
  'tab',
  'option',
  'combobox',
  ...MENU_ITEMS,
);
export const COLLECTIONS = roles('list', 'listbox', 'tree', 'table');
export const ITEMS = roles('listitem', 'option', 'treeitem', 'row', 'cell');
export const FIELDS = roles('textbox', 'spinbutton', 'slider', 'combobox');
export const RANGES = roles('spinbutton', 'slider', 'progressbar');
/** Once named, these hold nothing more that is worth reading. */
export const LEAVES = roles('button', 'checkbox', 'radio', 'switch', 'img', 'menuitemcheckbox', 'menuitemradio');
/** These are never looked into. */
export const OPAQUE = roles('separator', 'scrollbar', 'slider', 'progressbar', 'terminal');

const SAME_STATES = [
  'focused',
  'selected',
  'expanded',
  'required',
  'invalid',
  'busy',
  'modal',
  'default',
  'focusable',
] as const satisfies (ElementState & NativeState)[];

export function statesOf(native: string, role: Role, states: Pick<StateSet, 'has'>): ElementState[] {
  const result: ElementState[] = SAME_STATES.filter((state) => states.has(state));
  // Chromium calls a read-only field neither.
  const isUsable =
    states.has('enabled') || states.has('sensitive') || (states.has('readonly') && states.has('focusable'));
  if (!isUsable) result.push('disabled');
  // A toggle button that is down is "checked" in GTK and Qt, and "pressed" on the web.
  if (states.has('checked') || states.has('pressed')) result.push(role === 'button' ? 'pressed' : 'checked');
  else if (states.has('indeterminate') && PRESSABLE.has(role)) result.push('mixed');
  if (states.has('expandable') && !states.has('expanded')) result.push('collapsed');
  // Qt leaves the state out on a spin button.
  if ((states.has('editable') || role === 'spinbutton') && !states.has('readonly')) result.push('editable');
  else if (role === 'textbox') result.push('readonly');
  if (states.has('multiline') && (role === 'textbox' || result.includes('editable'))) result.push('multiline');
  if (native === 'password-text') result.push('password');
  return result;
}
