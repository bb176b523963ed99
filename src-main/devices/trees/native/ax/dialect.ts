import type { Element } from '@crowecawcaw/xa11y';
import type { ElementState, Role } from '../../../../../src-shared/elements';
import type { Rect } from '../../../../../src-shared/geometry';
import type { AppWindow } from '../../../../ports/device';
import type { Part } from '../part';
import { type Dialect, partOf } from './xa11y';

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
  AXDateField: 'textbox',
  AXTimeField: 'textbox',
};
const STATES: Record<string, ElementState> = {
  AXSecureTextField: 'password',
  AXScrollArea: 'scrollable',
  AXComboBox: 'editable',
  AXSearchField: 'search',
  AXLandmarkSearch: 'search',
};
/** Every terminal application has a name that ends so, or is given one. */
const TERMINAL = /term(inal\)?|2)?$/i;
const HALVES = ['--', 'AM', 'PM'];

/** The address of the window's element that has this role of the system's, and this place in points. */
export type AddressAt = (window: AppWindow, role: string, place: Rect) => string | undefined;

/** Bounds are in points. */
function dialect(scale: number, window: AppWindow, addressAt?: AddressAt): Dialect {
  return {
    scale,
    refine(part, { raw, bounds }) {
      const names = [raw.ax_subrole, raw.ax_role].map(String);
      // A table's columns hold its cells a second time.
      if (raw.ax_role === 'AXColumn') return false;
      part.role = names.map((name) => ROLES[name]).find(Boolean) ?? part.role;
      part.states.push(...new Set(names.flatMap((name) => STATES[name] ?? [])));
      const isOn = raw.AXValue === 1;
      if (part.role === 'button') part.states = part.states.map((state) => (state === 'checked' ? 'pressed' : state));
      if (isOn && part.role === 'switch') part.states.push('checked');
      if (typeof raw.AXValue !== 'number' && part.role === 'switch') part.states.push('unreadable');
      if (raw.ax_role === 'AXTextArea' && TERMINAL.test(window.app)) part.role = 'terminal';
      if (/^AX(Date|Time)Field$/.test(String(raw.ax_role))) asDateField(part);
      // Browsers give the half of the day by its number.
      if (part.role === 'spinbutton' && part.name.startsWith('AM/PM')) part.value = HALVES[Number(part.value)];
      if (isOn && part.role === 'tab' && !part.states.includes('selected')) part.states.push('selected');
      // A separator in a menu is an entry with no name.
      if (part.role === 'menuitem' && part.name === '' && part.states.includes('disabled')) part.role = 'separator';
      if (part.states.includes('password')) part.value ??= '';
      if (addressAt && bounds && (part.role === 'document' || part.role === 'link')) {
        // Asked once, so that a page's key and its address cannot disagree.
        let told: [string | undefined] | undefined;
        part.address = () => (told ??= [addressAt(window, String(raw.ax_role), bounds)])[0];
      }
      // The library would claim to have scrolled, and do nothing.
      part.reveal = undefined;
      return true;
    },
  };
}

/** A page's has parts that can be read. The value of any other is a date, which xa11y does not pass on. */
function asDateField(part: Part): void {
  part.states.push('editable', ...(part.value ? [] : (['unreadable'] as const)));
  part.hasParts = true;
}

/** The menu bar belongs to the application in front, so it is read as part of the window that has the keyboard. */
export function rootFrom(
  element: Element,
  menuBars: () => Promise<Element[]>,
  window: AppWindow,
  scale: number,
  addressAt?: AddressAt,
): Part | undefined {
  const root = partOf(element, dialect(scale, window, addressAt));
  if (!root || window.state !== 'focused') return root;
  const children = async (): Promise<Part[]> => {
    const [bars, own] = await Promise.all([menuBars(), root.children()]);
    return [...bars.flatMap((bar) => partOf(bar, dialect(scale, window)) ?? []), ...own];
  };
  return { ...root, children };
}
