import type { ElementState, Role } from '../../../src-shared/elements';
import { area } from '../../../src-shared/geometry';
import type { AppWindow } from '../../ports/device';
import type { Part } from '../native/part';
import { type Dialect, elementOf, type Library, partOf } from '../native/xa11y';

/** By subrole, or else role: those that xa11y lumps together with others. */
const ROLES: Record<string, Role> = {
  AXOutline: 'tree',
  AXMenuButton: 'button',
  AXDisclosureTriangle: 'button',
  AXSortButton: 'columnheader',
  AXToggle: 'button',
  AXApplicationDialog: 'dialog',
  AXPopover: 'dialog',
  AXLandmarkForm: 'form',
};
const STATES: Record<string, ElementState> = {
  AXSecureTextField: 'password',
  AXScrollArea: 'scrollable',
  AXComboBox: 'editable',
};

/** Bounds are in points. */
function dialect(scale: number): Dialect {
  return {
    scale,
    refine(part, { raw }) {
      const names = [raw.ax_subrole, raw.ax_role].map(String);
      // A table's columns hold its cells a second time.
      if (raw.ax_role === 'AXColumn') return false;
      part.role = names.map((name) => ROLES[name]).find(Boolean) ?? part.role;
      part.states.push(...new Set(names.flatMap((name) => STATES[name] ?? [])));
      const isOn = raw.AXValue === 1;
      if (part.role === 'button') part.states = part.states.map((state) => (state === 'checked' ? 'pressed' : state));
      if (isOn && part.role === 'switch') part.states.push('checked');
      if (isOn && part.role === 'tab' && !part.states.includes('selected')) part.states.push('selected');
      // A separator in a menu is an entry with no name.
      if (part.role === 'menuitem' && part.name === '' && part.states.includes('disabled')) part.role = 'separator';
      if (part.states.includes('password')) part.value ??= '';
      // The library would claim to have scrolled, and do nothing.
      part.reveal = undefined;
      return true;
    },
  };
}

/** The menu bar belongs to the application in front, so it is read as part of the window that has the keyboard. */
export async function rootOf(library: Library, window: AppWindow, scale: number): Promise<Part | undefined> {
  const element = await elementOf(library, window, scale);
  const root = element && partOf(element, dialect(scale));
  if (!root || window.state !== 'focused') return root;
  const menuBars = async (): Promise<Part[]> =>
    (await library.ShellSurface.list())
      .filter(({ kind, pid }) => kind === 'menu_bar' && pid === window.pid)
      .flatMap((surface) => partOf(surface.asElement(), dialect(scale)) ?? [])
      .filter(({ bounds }) => area(bounds) > 0);
  return { ...root, children: async () => (await Promise.all([menuBars().catch(() => []), root.children()])).flat() };
}
