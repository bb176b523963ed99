import type { ElementState, Role } from '../../../../src-shared/elements';
import type { Rect } from '../../../../src-shared/geometry';
import type { View } from './dump';
import { rectOf } from '../../android/layout';

/** By the end of the class name, which a custom view takes from the standard one that it extends. */
const CLASSES: [RegExp, Role][] = [
  [/(EditText|AutoCompleteTextView)$/, 'textbox'],
  [/(Switch(Compat|Material)?|ToggleButton)$/, 'switch'],
  [/CheckBox$/, 'checkbox'],
  [/RadioButton$/, 'radio'],
  [/Button$/, 'button'],
  [/Spinner$/, 'combobox'],
  [/(SeekBar|RatingBar)$/, 'slider'],
  [/ProgressBar$/, 'progressbar'],
  [/(RecyclerView|ListView|GridView)$/, 'list'],
  [/TabWidget$/, 'tablist'],
  [/\$Tab$/, 'tab'],
  [/WebView$/, 'document'],
  [/(SurfaceView|TextureView)$/, 'canvas'],
];
/** Taller than this, a field has room for a second line. The dump does not say whether it takes one. */
const ONE_LINE_DP = 80;

export function is({ attributes }: View, flag: string): boolean {
  return attributes[flag] === 'true';
}

export function boundsOf({ attributes: { bounds = '' } }: View): Rect {
  return rectOf(bounds.match(/-?\d{1,10}/g) ?? []);
}

export function idOf({ attributes }: View): string {
  return attributes['resource-id']?.split('/').at(-1) ?? '';
}

function roleOfClass({ attributes }: View): Role | undefined {
  return CLASSES.find(([pattern]) => pattern.test(attributes.class ?? ''))?.[1];
}

export function isField(view: View): boolean {
  return roleOfClass(view) === 'textbox';
}

function holdsId(view: View, id: string): boolean {
  return idOf(view) === id || view.children.some((child) => holdsId(child, id));
}

/** Compose tells what a control is by an empty child of that class, which takes no taps and has no state. */
export function twinIn(view: View): View | undefined {
  if (!is(view, 'clickable') && !is(view, 'checkable')) return undefined;
  return view.children.find((child) => {
    const { text, 'content-desc': description } = child.attributes;
    const isEmpty = !text && !description && child.children.length === 0;
    const isIdle = !is(child, 'clickable') && !is(child, 'checkable') && !is(child, 'focusable');
    return isEmpty && isIdle && /^(button|checkbox|radio|switch)$/.test(roleOfClass(child) ?? '') && !idOf(child);
  });
}

export function roleOf(view: View, parent: Role | undefined, inPopup: boolean): Role {
  const { class: name = '', text, 'content-desc': description } = view.attributes;
  const known = roleOfClass(view);
  // Games, and pages that are still loading, show pixels and no views.
  if (known === 'document' && view.children.length === 0) return 'canvas';
  if (known) return known;
  if (parent === 'list' && inPopup) return holdsId(view, 'title') ? 'menuitem' : 'option';
  const twin = twinIn(view);
  const told = twin && roleOfClass(twin);
  if (told && told !== 'button') return told;
  if (is(view, 'checkable')) return parent === 'list' && !is(view, 'clickable') ? 'option' : 'checkbox';
  if (parent === 'list') return 'listitem';
  if (is(view, 'scrollable')) return 'group';
  if (is(view, 'clickable') && parent !== undefined) return 'button';
  if (/Image(View)?$/.test(name)) return 'img';
  return text || (description && view.children.length === 0) ? 'text' : 'generic';
}

/** A pager or a row of cards scrolls too, but sideways. */
function scrollsDown(view: View): boolean {
  const name = view.attributes.class ?? '';
  if (!is(view, 'scrollable') || /Horizontal|Pager|Spinner|EditText|Picker/.test(name)) return false;
  const tops = new Set(view.children.map((child) => boundsOf(child).y));
  return /(ScrollView|WebView)$/.test(name) || tops.size > 1;
}

export function statesOf(view: View, role: Role, dp: number): ElementState[] {
  const hasLines = boundsOf(view).height > ONE_LINE_DP * dp || Boolean(view.attributes.text?.includes('\n'));
  const states: Partial<Record<ElementState, boolean>> = {
    focused: is(view, 'focused'),
    disabled: view.attributes.enabled === 'false',
    checked: is(view, 'checked'),
    selected: is(view, 'selected'),
    editable: role === 'textbox',
    multiline: role === 'textbox' && hasLines && !is(view, 'password'),
    password: is(view, 'password'),
    focusable: is(view, 'focusable'),
    // A ListView takes the taps for its rows, which do not say that they are clickable.
    clickable: role === 'listitem' || (role !== 'list' && (is(view, 'clickable') || is(view, 'long-clickable'))),
    scrollable: is(view, 'scrollable'),
    partial: scrollsDown(view),
  };
  return (Object.keys(states) as ElementState[]).filter((state) => states[state]);
}
