import type { Role } from '../../../src-shared/elements';
import { VALUE_LIMIT } from '../../ports/device';
import type { Toolkit } from '../trees/atspi/application';
import { type Description, MAY_CLICK, PROSE, tidy } from '../trees/atspi/description';
import type { NativeState } from '../trees/atspi/protocol';
import {
  ITEMS,
  MENU_ITEMS,
  PRESSABLE,
  RANGES,
  roleOf,
  SCROLL_PANES,
  type Setting,
  statesOf,
} from '../trees/atspi/roles';
import type { DumpNode } from './dump';

export interface Context {
  toolkit: Toolkit;
  setting: Setting;
  isCell?: boolean;
}

const SPELLINGS: Partial<Record<NativeState, string>> = {
  multiline: 'multi_line',
  managesDescendants: 'manages_descendants',
  invalid: 'invalid_entry',
  default: 'is_default',
  readonly: 'read_only',
};
const CLICKS = /^act:(click|press|jump|activate|toggle|open|select|check|uncheck)_desc$/i;
const SHORTCUT = /(\t.*| (Ctrl|Alt|Shift|Meta)\+\S+)$/;

export function toolkitOf({ attributes, children }: DumpNode): Toolkit {
  const [name = '', toolkit = ''] = [attributes.name, children[0]?.attributes['attr:toolkit']];
  if (name === 'soffice') return 'libreoffice';
  if (/chrom|^code$/i.test(name)) return 'chromium';
  if (/firefox|thunderbird/i.test(name)) return 'firefox';
  if (toolkit === 'GTK') return 'gtk4';
  return name === 'vlc' ? 'qt' : 'gtk3';
}

export function describe(node: Omit<DumpNode, 'children'>, { toolkit, setting, isCell }: Context): Description {
  const { attributes, text } = node;
  const states = { has: (state: NativeState) => `st:${SPELLINGS[state] ?? state}` in attributes };
  const native = node.role === 'button' ? 'push-button' : node.role;
  const isBrowser = toolkit === 'chromium' || toolkit === 'firefox';
  let role = roleOf(native, states, setting);
  if (isBrowser && native === 'text' && !states.has('editable')) role = 'text';
  if (isBrowser && native === 'section' && states.has('editable') && states.has('focusable')) role = 'textbox';
  // GNOME Shell repeats each label in a text of its own.
  if (attributes['attr:toolkit'] === 'clutter' && native === 'text' && !states.has('editable'))
    return { role: 'generic', name: '', states: [] };
  if (attributes['attr:xml-roles'] === 'switch') role = 'switch';

  const given = attributes.name ?? '';
  const own = tidy(MENU_ITEMS.has(role) ? given.replace(SHORTCUT, '') : given);
  const speaks = !isCell && toolkit !== 'chromium' && (PROSE.has(role) || (isBrowser && role === 'generic'));
  const name = (own || (speaks ? tidy(text) : '')).slice(0, VALUE_LIMIT);
  const description: Description = {
    role: role === 'generic' && name && !own ? 'text' : role,
    name,
    states: statesOf(native, role, states),
    hint: attributes['attr:placeholder-text'] || attributes['attr:placeholder'] || undefined,
    value: native === 'password-text' ? undefined : isCell ? text.slice(0, VALUE_LIMIT) : valueOf(node, role),
  };
  // GTK 3 and Qt name a combo box after its choice.
  if (role === 'combobox' && !isBrowser) Object.assign(description, { name: '', value: description.value ?? own });

  const mayClick = MAY_CLICK.has(role) && (isBrowser || ITEMS.has(role)) && !isCell;
  if (PRESSABLE.has(role) || (mayClick && Object.keys(attributes).some((one) => CLICKS.test(one))))
    description.states.push('clickable');
  if (role === 'document' || SCROLL_PANES.has(native) || native === 'viewport' || 'act:scrollDown_desc' in attributes)
    description.states.push('scrollable');
  if (!states.has('showing')) description.states.push('offscreen');
  return description;
}

function valueOf({ attributes, text }: Omit<DumpNode, 'children'>, role: Role): string | undefined {
  if (role === 'terminal') return text.trimEnd().slice(-VALUE_LIMIT);
  if (role === 'textbox' || (text && (role === 'spinbutton' || role === 'combobox'))) return text.slice(0, VALUE_LIMIT);
  const number = attributes['val:value'];
  return RANGES.has(role) && number ? String(Number(Number(number).toPrecision(7))) : undefined;
}
