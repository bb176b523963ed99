import type { Role } from '../../../src-shared/elements';
import type { TreeNode } from '../../ports/device';
import type { Accessible } from './accessible';
import type { Budget } from './peer';
import type { StateSet } from './protocol';
import { FIELDS, OPAQUE, PRESSABLE, RANGES, roleOf, type Setting, statesOf } from './roles';

export const VALUE_LIMIT = 1000;
const CLICKS = /^(click|press|jump|activate|toggle|open|select|check|uncheck)$/i;
const MAY_CLICK: ReadonlySet<Role> = new Set(['generic', 'group', 'img', 'listitem', 'cell', 'row', 'treeitem']);
const MAY_HOLD_TEXT: ReadonlySet<Role> = new Set([
  ...(['generic', 'text', 'paragraph', 'heading', 'cell', 'listitem', 'treeitem', 'option'] as const),
  ...(['status', 'alert', 'document', 'form', 'group', 'columnheader', 'rowheader'] as const),
]);

/** All that a node says of itself. */
export type Description = Pick<TreeNode, 'role' | 'name' | 'hint' | 'value' | 'states'>;

/** U+FFFC stands where a child is embedded in a text. */
export function tidy(text: string): string {
  return text.replaceAll(/[\s\uFFFC]+/g, ' ').trim();
}

export async function describe(budget: Budget, object: Accessible, setting: Setting): Promise<Description> {
  const [native, states, given] = await Promise.all([object.role(budget), object.states(budget), object.name(budget)]);
  const role = await refine(budget, object, native, states, setting);
  const own = tidy(given);
  const [name, hint, value, clickable] = await Promise.all([
    own || nameOf(budget, object, role),
    own.length < 3 || role === 'textbox' ? hintOf(budget, object, role) : '',
    native === 'password-text' ? undefined : valueOf(budget, object, role, states),
    PRESSABLE.has(role) || (MAY_CLICK.has(role) && isClickable(budget, object)),
  ]);
  const description: Description = {
    role: role === 'generic' && name && !own ? 'text' : role,
    name,
    states: statesOf(native, role, states),
  };
  if (hint && hint !== name) description.hint = hint;
  if (value !== undefined) description.value = value.slice(0, VALUE_LIMIT);
  if (clickable) description.states.push('clickable');
  return description;
}

async function refine(
  budget: Budget,
  object: Accessible,
  native: string,
  states: StateSet,
  setting: Setting,
): Promise<Role> {
  const { toolkit, isBrowser } = object.app;
  const role = roleOf(native, states, setting);
  if (isBrowser && native === 'text' && !states.has('editable')) return 'text';
  if (isBrowser && native === 'toggle-button') {
    return (await object.attributes(budget))['xml-roles'] === 'switch' ? 'switch' : role;
  }
  if (isBrowser && native === 'section' && states.has('editable') && states.has('focusable')) return 'textbox';
  if (toolkit === 'gtk3' && native === 'table') {
    return (await object.get(budget, 'Table', 'NColumns')) === 1 ? 'listbox' : role;
  }
  return role;
}

async function nameOf(budget: Budget, object: Accessible, role: Role): Promise<string> {
  // Browsers work labels into the name themselves, and Chromium gives each run of text a node of its own.
  const { toolkit, isBrowser } = object.app;
  if (toolkit === 'chromium' || role === 'separator' || role === 'scrollbar') return '';
  if (!isBrowser && role !== 'generic' && role !== 'text') {
    const labels = await Promise.all((await object.labels(budget)).map((label) => label.name(budget)));
    const name = tidy(labels.join(' '));
    if (name) return name;
  }
  if (!MAY_HOLD_TEXT.has(role) || !(await object.offers(budget, 'Text'))) return '';
  return tidy(await object.text(budget, VALUE_LIMIT));
}

async function hintOf(budget: Budget, object: Accessible, role: Role): Promise<string> {
  if (!PRESSABLE.has(role) && !FIELDS.has(role) && role !== 'img') return '';
  const [description, attributes] = await Promise.all([
    object.description(budget),
    role === 'textbox' ? object.attributes(budget) : undefined,
  ]);
  return tidy(description || attributes?.['placeholder-text'] || attributes?.placeholder || '');
}

async function valueOf(budget: Budget, object: Accessible, role: Role, states: StateSet): Promise<string | undefined> {
  if (role === 'terminal') return (await object.text(budget, VALUE_LIMIT * 2, 'end')).trimEnd().slice(-VALUE_LIMIT);
  if (role === 'textbox') return (await object.text(budget, VALUE_LIMIT)).replaceAll('\uFFFC', '');
  if (RANGES.has(role)) {
    const shown = !OPAQUE.has(role) && (await object.offers(budget, 'Text')) && (await object.text(budget, 100));
    if (shown && tidy(shown)) return tidy(shown);
    const number = await object.number(budget);
    return number === undefined ? undefined : String(Number(number.toPrecision(7)));
  }
  if (role === 'combobox' && states.has('editable')) return tidy(await object.text(budget, VALUE_LIMIT));
  return undefined;
}

async function isClickable(budget: Budget, object: Accessible): Promise<boolean> {
  return CLICKS.test(await object.action(budget));
}
