import type { Rect } from '../../../src-shared/geometry';
import type { AutomationElement, Facts } from '../trees/native/automation/elements';
import { filled, pointOf, textFrom, user } from './win32';
import { classOf, GWL_STYLE, outlineOf, windowsIn } from './windows';

const [WM_GETTEXT, WM_GETTEXTLENGTH, BM_GETCHECK] = [0x0d, 0x0e, 0xf0];
const [ES_MULTILINE, ES_PASSWORD, ES_READONLY] = [0x4, 0x20, 0x800];
const [GA_PARENT, SMTO_ABORTIFHUNG, BS_TYPEMASK, BS_DEFPUSHBUTTON] = [1, 2, 0xf, 1];
const [SM_CYMENU, STATE_SYSTEM_DEFAULT] = [15, 0x100];
const ANSWER_MS = 500;
const MOST_CHARACTERS = 1_000_000;
/** By BS_TYPEMASK. Any other is a push button. */
const BUTTONS: Record<number, string> = {
  2: 'CheckBox',
  3: 'CheckBox',
  4: 'RadioButton',
  5: 'CheckBox',
  6: 'CheckBox',
  7: 'Group',
  9: 'RadioButton',
};
const CLASSES: [RegExp, string][] = [
  [/^(WindowsForms10\.)?(edit|richedit\w*)(\.|$)/i, 'Edit'],
  [/^(WindowsForms10\.)?button(\.|$)/i, 'Button'],
  [/^(WindowsForms10\.)?static(\.|$)/i, 'Text'],
  [/^combobox$/i, 'ComboBox'],
  [/^msctls_statusbar32$/i, 'StatusBar'],
  [/^scrollbar$/i, 'ScrollBar'],
];

function typeOf(window: number): string | undefined {
  const name = classOf(window);
  const type = CLASSES.find(([pattern]) => pattern.test(name))?.[1];
  return type === 'Button' ? (BUTTONS[user.GetWindowLongW(window, GWL_STYLE) & BS_TYPEMASK] ?? type) : type;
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

/** What only its window says of a classic text field. The text of a password is never asked for. */
export function fieldFacts(window: number): Facts {
  if (typeOf(window) !== 'Edit') return {};
  const style = user.GetWindowLongW(window, GWL_STYLE);
  return { style, ...(style & ES_PASSWORD && { isPassword: true, passwordLength: ask(window, WM_GETTEXTLENGTH) }) };
}

function focusOf(window: number): number {
  const info = Buffer.alloc(72);
  info.writeUInt32LE(info.length);
  user.GetGUIThreadInfo(user.GetWindowThreadProcessId(window, null), info);
  return Number(info.readBigInt64LE(16));
}

function placeOf({ x, y, width, height }: Rect): number[] {
  return [x, y, width, height];
}

/** The classic controls, each of which is a window, as UI Automation would give them. For where it gives nothing. */
export function classicTree(top: number): AutomationElement {
  const outline = outlineOf(top);
  const below = pointOf(filled(8, (corner) => user.ClientToScreen(top, corner)));
  const height = user.GetSystemMetrics(SM_CYMENU);
  const bounds = [below.x, below.y - height, outline.width - 2 * (below.x - outline.x), height];
  const bar = { facts: { type: 'MenuBar', automationId: 'menu', bounds, isOpaque: true }, children: async () => [] };
  return {
    facts: { type: 'Window', className: classOf(top), bounds: placeOf(outline) },
    children: async () => [...(user.GetMenu(top) ? [bar] : []), ...childrenOf(top)],
  };
}

function shownIn(parent: number): number[] {
  return windowsIn(parent).filter((one) => user.GetAncestor(one, GA_PARENT) === parent && user.IsWindowVisible(one));
}

function childrenOf(parent: number): AutomationElement[] {
  const elements = shownIn(parent).map((window) => ({
    facts: factsOf(window),
    children: async () => childrenOf(window),
  }));
  // A dialog's label comes just before its field.
  for (const [index, { facts }] of elements.entries()) {
    const before = elements[index - 1]?.facts;
    if ((facts.type === 'Edit' || facts.type === 'ComboBox') && before?.type === 'Text') facts.name = before.name;
  }
  return elements;
}

function factsOf(window: number): Facts {
  const type = typeOf(window);
  const style = user.GetWindowLongW(window, GWL_STYLE);
  const facts: Facts = {
    type: type ?? 'Pane',
    className: classOf(window),
    automationId: String(window),
    bounds: placeOf(outlineOf(window)),
    isEnabled: user.IsWindowEnabled(window) !== 0,
    hasFocus: focusOf(window) === window,
    isOpaque: type === undefined && shownIn(window).length === 0,
    ...fieldFacts(window),
  };
  if (type === 'Edit') Object.assign(facts, { isFocusable: true, isReadOnly: (style & ES_READONLY) !== 0 });
  // Without a name, an editor's text would be called after whatever stands above it.
  if (type === 'Edit' && style & ES_MULTILINE) facts.name = 'Text';
  if (facts.isPassword || facts.isOpaque) return facts;
  if (type === 'Edit' || type === 'ComboBox') return { ...facts, value: textOf(window) };
  if (type === 'CheckBox' || type === 'RadioButton') facts.toggleState = ask(window, BM_GETCHECK);
  if (type === 'Button' && (style & BS_TYPEMASK) === BS_DEFPUSHBUTTON) facts.legacyState = STATE_SYSTEM_DEFAULT;
  // An ampersand marks the letter that Alt takes.
  return { ...facts, name: textOf(window).replace(/&(.)/g, '$1') };
}
