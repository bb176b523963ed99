import type { ElementState, Role } from '../../../../../src-shared/elements';
import type { Facts } from './elements';

const BY_TYPE: Record<string, Role> = {
  Button: 'button',
  Calendar: 'group',
  CheckBox: 'checkbox',
  ComboBox: 'combobox',
  Edit: 'textbox',
  Hyperlink: 'link',
  Image: 'img',
  ListItem: 'listitem',
  List: 'listbox',
  Menu: 'menu',
  MenuBar: 'menubar',
  MenuItem: 'menuitem',
  ProgressBar: 'progressbar',
  RadioButton: 'radio',
  ScrollBar: 'scrollbar',
  Slider: 'slider',
  Spinner: 'spinbutton',
  StatusBar: 'status',
  Tab: 'tablist',
  TabItem: 'tab',
  Text: 'text',
  ToolBar: 'toolbar',
  ToolTip: 'tooltip',
  Tree: 'tree',
  TreeItem: 'treeitem',
  Group: 'group',
  DataGrid: 'table',
  DataItem: 'row',
  Document: 'document',
  SplitButton: 'button',
  Window: 'window',
  Pane: 'group',
  Header: 'row',
  HeaderItem: 'columnheader',
  Table: 'table',
  TitleBar: 'group',
  Separator: 'separator',
  SemanticZoom: 'group',
  AppBar: 'toolbar',
};
const BY_CLASS: Record<string, Role> = {
  // The columns of a row in Explorer call themselves text fields.
  UIProperty: 'cell',
  UIColumnHeader: 'columnheader',
  // The arrows beside a classic field hold no text.
  msctls_updown32: 'group',
  // Excel's holds a copy of the window around it, without end.
  NUIScrollbar: 'scrollbar',
  NetUIRibbonTab: 'tab',
  ToggleSwitch: 'switch',
  TermControl: 'terminal',
  'xterm-helper-textarea': 'terminal',
};
const BY_ARIA: Record<string, Role> = {
  alert: 'alert',
  alertdialog: 'alertdialog',
  dialog: 'dialog',
  form: 'form',
  heading: 'heading',
  link: 'link',
  columnheader: 'columnheader',
  rowheader: 'rowheader',
  switch: 'switch',
  menuitemradio: 'menuitemradio',
};
/** For a Custom element, such as a row of a Windows Forms grid. */
const BY_LEGACY: Record<number, Role> = {
  0x18: 'table',
  0x19: 'columnheader',
  0x1a: 'rowheader',
  0x1c: 'row',
  0x1d: 'cell',
  0x1e: 'link',
  0x21: 'listbox',
  0x22: 'listitem',
  0x29: 'text',
  0x2a: 'textbox',
  0x2b: 'button',
  0x2c: 'checkbox',
  0x2d: 'radio',
  0x2e: 'combobox',
};
const LEGACY = { selected: 0x2, checked: 0x10, default: 0x100, busy: 0x800 };
const [OFF, ON, MIXED] = [0, 1, 2];
const TICKED = new Set<Role>(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const CLICKABLE = new Set<Role>(['generic', 'group', 'img', 'row', 'listitem']);

function lookUp(table: Record<string, Role>, name = ''): Role | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function hasLegacy({ legacyState = 0 }: Facts, state: keyof typeof LEGACY): boolean {
  return (legacyState & LEGACY[state]) !== 0;
}

export function hasAria({ ariaProperties = '' }: Facts, property: string): boolean {
  return ariaProperties.split(';').includes(`${property}=true`);
}

export function roleOf(facts: Facts, parent?: Facts): Role {
  const { type, className = '' } = facts;
  if (facts.isOpaque) return 'canvas';
  const told = lookUp(BY_CLASS, className) ?? lookUp(BY_ARIA, facts.ariaRole);
  if (told) return told;
  const isCell = facts.isTableItem || (type === 'DataItem' && parent?.type === 'DataItem');
  if (isCell && (type === 'DataItem' || type === 'Custom')) return 'cell';
  if (type === 'Custom') return BY_LEGACY[facts.legacyRole ?? 0] ?? 'generic';
  if (type === 'Window' && facts.isDialog) return 'dialog';
  if (type === 'List' && !facts.isFocusable && className === '') return 'list';
  if (type === 'ListItem' && facts.isSelected !== undefined) return 'option';
  if (type === 'MenuItem' && (facts.canToggle || hasLegacy(facts, 'checked'))) return 'menuitemcheckbox';
  // An editor's text area is a document, like a page.
  if (type === 'Document' && /edit/i.test(className)) return 'textbox';
  return lookUp(BY_TYPE, type) ?? 'generic';
}

/** Whether it is on, off or mixed. Undefined for what has such a state and does not tell it. */
function tickOf(facts: Facts, role: Role): number | undefined {
  if (facts.toggleState !== undefined) return facts.toggleState;
  if (hasLegacy(facts, 'checked')) return ON;
  if (TICKED.has(role) && facts.isSelected !== undefined) return facts.isSelected ? ON : OFF;
  return facts.canToggle || (TICKED.has(role) && facts.legacyState === undefined) ? undefined : OFF;
}

export function statesOf(facts: Facts, role: Role): ElementState[] {
  const tick = tickOf(facts, role);
  const isPressable = facts.canInvoke || facts.canToggle || facts.isSelected !== undefined;
  // Of a page's combo boxes, only one that is typed into has the Text pattern. A classic one holds a field.
  const isField = role === 'textbox' || role === 'spinbutton' || (role === 'combobox' && facts.hasText === true);
  const states: Partial<Record<ElementState, boolean>> = {
    focused: facts.hasFocus,
    disabled: facts.isEnabled === false,
    checked: tick === ON && role !== 'button',
    pressed: tick === ON && role === 'button',
    mixed: tick === MIXED,
    unreadable: tick === undefined,
    selected: !TICKED.has(role) && (facts.isSelected ?? hasLegacy(facts, 'selected')),
    expanded: facts.expandState === 1 || facts.expandState === 2,
    collapsed: facts.expandState === 0,
    editable: isField && !facts.isReadOnly,
    readonly: role === 'textbox' && facts.isReadOnly,
    required: facts.isRequired,
    invalid: hasAria(facts, 'invalid'),
    busy: hasLegacy(facts, 'busy') || hasAria(facts, 'busy'),
    default: role === 'button' && hasLegacy(facts, 'default'),
    focusable: facts.isFocusable,
    clickable: isPressable && CLICKABLE.has(role),
    scrollable: role === 'document' || facts.scrollsDown || facts.scrollsAcross,
    offscreen: facts.isOffscreen,
    search: facts.ariaRole === 'search' || facts.ariaRole === 'searchbox',
  };
  return (Object.keys(states) as ElementState[]).filter((state) => states[state]);
}
