import type { Role } from '../../../src-shared/elements';
import { ancestors, type Control, descendants, isMenuItem, pageOf, type WindowView } from '../../screen/control';

const COMMANDS = new Set<Role>(['button', 'checkbox', 'radio']);

export function isCommand(control: Control): boolean {
  return COMMANDS.has(control.role) || isMenuItem(control);
}

/** A path may begin at one of these, as at a ribbon's tab. */
export function tabsIn({ controls }: WindowView): Control[] {
  return controls.filter((one) => one.role === 'tab' && one.visible && !pageOf(one));
}

/** The commands that show below a tab, in the least part of the window that has any. */
function ribbonOf(tab: Control): Control[] {
  const isBelow = (one: Control): boolean =>
    one.visible !== undefined && isCommand(one) && one.bounds.y >= tab.bounds.y + tab.bounds.height / 2;
  const holders = ancestors(tab).filter(({ parent }) => parent);
  return holders.map((holder) => descendants(holder).filter(isBelow)).find((found) => found.length > 0) ?? [];
}

/** A ribbon that is folded away has a current tab too. */
export function showsCommands(control: Control): boolean {
  return control.role === 'tab' && control.states.includes('selected') && ribbonOf(control).length > 0;
}

/** `known` showed before the tab was clicked, and none did if it was open. Another tab's commands stay for a moment. */
export function commandsUnder(tab: Control, known: ReadonlySet<string>, { controls }: WindowView): Control[] {
  const now = controls.find(({ key }) => key === tab.key);
  if (known.size === 0) return now ? ribbonOf(now) : [];
  // The File tab opens pages, each with a tab of its own.
  return controls.filter((one) => one.visible && !known.has(one.key) && (isCommand(one) || one.role === 'tab'));
}

/** The half of a split button that opens its menu. */
export function arrowOf({ role, children }: Control): Control | undefined {
  const opens = ({ role: own, states }: Control): boolean =>
    own === 'button' && (states.includes('collapsed') || states.includes('expanded'));
  return role === 'button' ? children.find(opens) : undefined;
}
