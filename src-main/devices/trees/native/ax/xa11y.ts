import type { App, Element, ShellSurface } from '@crowecawcaw/xa11y';
import type { ElementState, Role } from '../../../../../src-shared/elements';
import { likeness, type Rect } from '../../../../../src-shared/geometry';
import type { AppWindow } from '../../../../ports/device';
import type { Part } from '../part';

/** What is used of xa11y. */
export interface Library {
  App: { byPid(pid: number, options: { timeout: number }): Promise<Pick<App, 'children'>> };
  ShellSurface: { list(): Promise<Pick<ShellSurface, 'kind' | 'pid' | 'asElement'>[]> };
}

/** How the system's elements differ from what xa11y makes of them. */
export interface Dialect {
  /** Screen pixels for each unit of an element's bounds. */
  scale: number;
  /** Corrects the part in place. False leaves it out. */
  refine(part: Part, element: Element): boolean;
}

const NATIVE: Partial<Record<Role, string>> = {
  window: 'window',
  dialog: 'dialog',
  alert: 'alert',
  status: 'status',
  tooltip: 'tooltip',
  document: 'web_area',
  group: 'group split_group navigation',
  toolbar: 'toolbar',
  separator: 'separator',
  menubar: 'menu_bar',
  menu: 'menu',
  menuitem: 'menu_item',
  button: 'button',
  link: 'link',
  checkbox: 'check_box',
  radio: 'radio_button',
  switch: 'switch',
  textbox: 'text_field text_area',
  spinbutton: 'spin_button',
  slider: 'slider',
  combobox: 'combo_box',
  tablist: 'tab_group',
  tab: 'tab',
  list: 'list',
  listitem: 'list_item',
  treeitem: 'tree_item',
  table: 'table',
  row: 'table_row',
  cell: 'table_cell',
  heading: 'heading',
  text: 'static_text',
  img: 'image',
  progressbar: 'progress_bar',
  scrollbar: 'scroll_bar',
};
const ROLE_OF = new Map(
  Object.entries(NATIVE).flatMap(([role, names]) => names.split(' ').map((name) => [name, role as Role] as const)),
);
const VALUED = new Set<Role>(['textbox', 'spinbutton', 'slider', 'combobox', 'progressbar', 'cell', 'terminal']);
/** How alike an element's bounds and a window's must be. They differ by borders and shadows. */
const LEAST_LIKENESS = 0.6;

export function loadLibrary(): Promise<Library> {
  return import('@crowecawcaw/xa11y').then((module) => (module as { default?: Library }).default ?? module);
}

function boundsOf({ bounds }: Element, scale: number): Rect {
  const { x = 0, y = 0, width = 0, height = 0 } = bounds ?? {};
  const pixels = (units: number): number => Math.round(units * scale);
  return { x: pixels(x), y: pixels(y), width: pixels(width), height: pixels(height) };
}

function ifGone(error: unknown): never[] {
  if (error instanceof Error && error.name === 'SelectorNotMatchedError') return [];
  throw error;
}

export function partOf(element: Element, dialect: Dialect): Part | undefined {
  const role = ROLE_OF.get(element.role) ?? 'generic';
  const isOn = element.checked === 'on';
  const flags: Partial<Record<ElementState, boolean>> = {
    focused: element.focused,
    disabled: !element.enabled,
    checked: isOn && role !== 'button',
    mixed: element.checked === 'mixed',
    pressed: isOn && role === 'button',
    selected: element.selected,
    expanded: element.expanded === true,
    collapsed: element.expanded === false,
    editable: element.editable || role === 'spinbutton',
    readonly: role === 'textbox' && !element.editable,
    multiline: element.role === 'text_area',
    required: element.required,
    busy: element.busy,
    modal: element.modal,
    focusable: element.focusable,
    clickable: element.actions.includes('press') && ['generic', 'group', 'img', 'row', 'listitem'].includes(role),
    offscreen: !element.visible,
  };
  const part: Part = {
    role,
    name: element.name ?? '',
    hint: element.description || undefined,
    value: element.value ?? element.numericValue?.toString(),
    states: (Object.keys(flags) as ElementState[]).filter((state) => flags[state]),
    bounds: boundsOf(element, dialect.scale),
    identity: element.stableId ?? undefined,
    children: async () => (await element.children().catch(ifGone)).flatMap((child) => partOf(child, dialect) ?? []),
    focus: () => element.focus(),
    reveal: () => element.scrollIntoView(),
    setValue: (value) => element.setNumericValue(value),
  };
  if (element.role === 'scroll_thumb' || !dialect.refine(part, element)) return undefined;
  if (part.role === 'text') part.name ||= part.value ?? '';
  // A page's value is its address, and a link's is where it leads.
  if (!VALUED.has(part.role) || (part.role === 'cell' && part.value === part.name)) part.value = undefined;
  // The library gives no value for an empty field. Nor does it for a password that it cannot read.
  const isHidden = part.states.includes('password') || part.states.includes('unreadable');
  if (part.role === 'textbox' && !isHidden) part.value ??= '';
  return part;
}

/** The library knows applications, not windows, so a window's element is found by its place and its title. */
export async function elementOf(library: Library, window: AppWindow, scale: number): Promise<Element | undefined> {
  const best = (elements: Element[]): Element | undefined => {
    const score = (element: Element): number => {
      const isTitled = window.title !== '' && element.name === window.title;
      const alike = window.state === 'hidden' ? Number(isTitled) : likeness(boundsOf(element, scale), window.frame);
      const isActive = element.active === (window.state === 'focused');
      return alike < LEAST_LIKENESS ? 0 : alike + Number(isTitled) / 4 + Number(isActive) / 100;
    };
    return elements.filter((one) => score(one) > 0).sort((a, b) => score(b) - score(a))[0];
  };
  if (window.pid === undefined) return undefined;
  const tops = await (await library.App.byPid(window.pid, { timeout: 0 })).children();
  const top = window.kind === 'normal' ? best(tops) : undefined;
  if (top) return top;
  // A dialog, a sheet or a menu may hang under the window that it belongs to, or under another dialog.
  const all = [...tops];
  for (let level = tops, depth = 0; level.length > 0 && depth < 3; depth++) {
    const inner = (await Promise.all(level.map((element) => element.children().catch(() => [])))).flat();
    level = inner.filter(({ role }) => ['window', 'dialog', 'menu'].includes(role));
    all.push(...level);
  }
  return best(all);
}
