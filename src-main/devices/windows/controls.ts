import type { ElementState, Role } from '../../../src-shared/elements';
import type { Rect } from '../../../src-shared/geometry';
import type { Part } from '../native/part';
import { filled, pointOf, textFrom, user } from './win32';
import { classOf, GWL_STYLE, outlineOf, windowsIn } from './windows';

const [WM_GETTEXT, WM_GETTEXTLENGTH, BM_GETCHECK] = [0x0d, 0x0e, 0xf0];
const [ES_MULTILINE, ES_PASSWORD, ES_READONLY] = [0x4, 0x20, 0x800];
const [GA_PARENT, SMTO_ABORTIFHUNG, BS_TYPEMASK] = [1, 2, 0xf];
const ANSWER_MS = 500;
const MOST_CHARACTERS = 1_000_000;
/** By BS_TYPEMASK. Any other is a push button. */
const BUTTONS: Record<number, Role> = {
  2: 'checkbox',
  3: 'checkbox',
  4: 'radio',
  5: 'checkbox',
  6: 'checkbox',
  7: 'group',
  9: 'radio',
};
const CLASSES: [RegExp, Role][] = [
  [/^(WindowsForms10\.)?(edit|richedit\w*)(\.|$)/i, 'textbox'],
  [/^(WindowsForms10\.)?button(\.|$)/i, 'button'],
  [/^(WindowsForms10\.)?static(\.|$)/i, 'text'],
  [/^combobox$/i, 'combobox'],
  [/^msctls_statusbar32$/i, 'status'],
  [/^scrollbar$/i, 'scrollbar'],
];

function roleOf(window: number): Role | undefined {
  const name = classOf(window);
  const role = CLASSES.find(([pattern]) => pattern.test(name))?.[1];
  return role === 'button' ? (BUTTONS[user.GetWindowLongW(window, GWL_STYLE) & BS_TYPEMASK] ?? role) : role;
}

function ask(window: number, message: number, w = 0, l: Buffer | null = null): number {
  const result = Buffer.alloc(8);
  if (user.SendMessageTimeoutW(window, message, w, l, SMTO_ABORTIFHUNG, ANSWER_MS, result)) return result.readInt32LE();
  throw new Error('The window does not answer.');
}

export function answers(window: number): boolean {
  return (
    !user.IsHungAppWindow(window) && user.SendMessageTimeoutW(window, 0, 0, null, SMTO_ABORTIFHUNG, 1000, null) !== 0
  );
}

function textOf(window: number): string {
  const length = Math.min(ask(window, WM_GETTEXTLENGTH), MOST_CHARACTERS);
  return textFrom((text, size) => ask(window, WM_GETTEXT, size, text), length + 1);
}

export interface Field {
  bounds: Rect;
  states: ElementState[];
  /** A bullet for each character of a password, whose text is never asked for. */
  bullets(): string;
}

function fieldOf(window: number): Field {
  const style = user.GetWindowLongW(window, GWL_STYLE);
  const states: ElementState[] = [style & ES_READONLY ? 'readonly' : 'editable'];
  if (style & ES_MULTILINE) states.push('multiline');
  if (style & ES_PASSWORD) states.push('password');
  return { bounds: outlineOf(window), states, bullets: () => '•'.repeat(ask(window, WM_GETTEXTLENGTH)) };
}

/** The classic text fields in a window. They say what xa11y does not: which hold lines, and which a password. */
export function fieldsIn(window: number): Field[] {
  return windowsIn(window)
    .filter((inner) => user.IsWindowVisible(inner) && roleOf(inner) === 'textbox')
    .map(fieldOf);
}

function focusOf(window: number): number {
  const info = Buffer.alloc(72);
  info.writeUInt32LE(info.length);
  user.GetGUIThreadInfo(user.GetWindowThreadProcessId(window, null), info);
  return Number(info.readBigInt64LE(16));
}

/**
 * A tree of the classic controls, each of which is a window, for where UI Automation gives none. A control of any other
 * class, and the menu bar, is a canvas, which is read from its pixels.
 */
export function classicTree(top: number): Part {
  const root: Part = {
    role: 'window',
    name: '',
    states: [],
    bounds: outlineOf(top),
    children: async () => childrenOf(top),
  };
  const below = pointOf(filled(8, (corner) => user.ClientToScreen(top, corner)));
  const height = user.GetSystemMetrics(15);
  const bounds = { x: below.x, y: below.y - height, width: root.bounds.width - 2 * (below.x - root.bounds.x), height };
  const bar: Part = { role: 'canvas', name: '', identity: 'menu', states: [], bounds, children: async () => [] };
  return user.GetMenu(top) ? { ...root, children: async () => [bar, ...childrenOf(top)] } : root;
}

function shownIn(parent: number): number[] {
  return windowsIn(parent).filter((one) => user.GetAncestor(one, GA_PARENT) === parent && user.IsWindowVisible(one));
}

function childrenOf(parent: number): Part[] {
  const parts = shownIn(parent).map(partOf);
  // A dialog's label comes just before its field.
  for (const [index, part] of parts.entries()) {
    const before = parts[index - 1];
    if ((part.role === 'textbox' || part.role === 'combobox') && before?.role === 'text') part.name = before.name;
  }
  return parts;
}

function partOf(window: number): Part {
  const role = roleOf(window) ?? (shownIn(window).length > 0 ? 'group' : 'canvas');
  const states: ElementState[] = [];
  if (!user.IsWindowEnabled(window)) states.push('disabled');
  if (focusOf(window) === window) states.push('focused');
  const part: Part = {
    role,
    name: '',
    identity: String(window),
    states,
    bounds: outlineOf(window),
    children: async () => childrenOf(window),
  };
  if (role === 'textbox') {
    const field = fieldOf(window);
    states.push('focusable', ...field.states);
    // Without a name, an editor's text would be called after whatever stands above it.
    if (field.states.includes('multiline')) part.name = 'Text';
    part.value = field.states.includes('password') ? field.bullets() : textOf(window);
  } else if (role === 'combobox') part.value = textOf(window);
  // An ampersand marks the letter that Alt takes.
  else if (role !== 'canvas') part.name = textOf(window).replace(/&(.)/g, '$1');
  if ((role === 'checkbox' || role === 'radio') && ask(window, BM_GETCHECK) === 1) states.push('checked');
  if (role === 'button' && (user.GetWindowLongW(window, GWL_STYLE) & BS_TYPEMASK) === 1) states.push('default');
  return part;
}
