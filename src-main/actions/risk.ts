import type { Risk } from '../../src-shared/action';
import type { Role } from '../../src-shared/elements';
import { type Chord, formatChord } from '../../src-shared/keys';
import {
  ancestors,
  type Control,
  descendants,
  isEditable,
  isOperable,
  shorten,
  type WindowView,
} from '../grounding/control';
import type { AppWindow } from '../ports/device';
import { isAssent, isFindAndReplace, riskOfQuestion, riskOfWords } from './risk-words';

/** A click on these only selects or focuses, whatever they say. */
const INERT = new Set<Role>([
  'textbox',
  'spinbutton',
  'slider',
  'combobox',
  'checkbox',
  'radio',
  'tab',
  'cell',
  'row',
  'columnheader',
  'treeitem',
  'heading',
  'document',
  'window',
  'dialog',
  'alertdialog',
  'terminal',
]);
/** A longer label is prose that happens to hold the word. */
const MAX_LABEL = 80;
const TERMINALS =
  /term(inal|inator|inology)?\b|konsole|\bconsole\b|alacritty|kitty|tilix|rxvt|ptyxis|ghostty|guake|yakuake|powershell|iterm|^(foot|st|kgx|cmd|pwsh)$/i;
const COMPOSER =
  /message|chat|reply|comment|nachricht|kommentar|antwort|mensaje|comentario|respuesta|réponse|消息|訊息|回复|回覆|评论|留言/i;

export function isTerminal(window: AppWindow, control?: Control): boolean {
  return (
    control?.role === 'terminal' ||
    (TERMINALS.test(window.app) && (!control || control.source === 'pixels' || !isOperable(control)))
  );
}

/** Of pressing this control, by mouse or by key. */
export function riskOfActivating(control: Control): Risk | undefined {
  const pressed = isOperable(control) ? control : (ancestors(control).find(isOperable) ?? control);
  const label = pressed.name || control.name;
  if (INERT.has(pressed.role) || label.length > MAX_LABEL) return undefined;
  const risk = riskOfWords(label) ?? (isAssent(label) ? riskOfDialog(pressed) : undefined);
  // Replacing text can be undone; replacing a file cannot.
  const editsText = ancestors(pressed).some(({ role, name }) => role === 'dialog' && isFindAndReplace(name));
  return risk?.kind === 'overwrite' && editsText ? undefined : risk;
}

/** The dialog around the control, and all that it holds. */
function dialogAround(control: Control): Control[] {
  const dialog = [control, ...ancestors(control)].find(
    ({ role, window, parent }) =>
      role === 'dialog' || role === 'alertdialog' || role === 'alert' || (!parent && window.kind === 'dialog'),
  );
  return dialog ? [dialog, ...descendants(dialog)] : [];
}

/** The title and the sentences of the dialog around the control. */
export function wordsOfDialog(control: Control): string[] {
  const said = dialogAround(control).filter((one) => one.name !== '' && (one.source === 'pixels' || !isOperable(one)));
  return [...new Set(said.map(({ name }) => shorten(name, 300)))];
}

/** "OK" means whatever the dialog around it asks. */
function riskOfDialog(control: Control): Risk | undefined {
  // A dialog full of settings is not asking a question.
  if (dialogAround(control).filter((one) => one.source === 'tree' && isOperable(one)).length > 8) return undefined;
  return wordsOfDialog(control)
    .map(riskOfQuestion)
    .find((risk) => risk !== undefined);
}

export function riskOfDropping(onto: Control): Risk | undefined {
  const risk = riskOfWords(onto.name);
  return risk?.kind === 'delete' && onto.parent ? risk : undefined;
}

export function riskOfTyping(window: AppWindow, field: Control | undefined): Risk | undefined {
  if (isTerminal(window, field)) return { kind: 'terminal', because: window.app };
  return field?.states.includes('password') ? { kind: 'password', because: field.name } : undefined;
}

export function riskOfPressing(chord: Chord, view: WindowView, focused: Control | undefined): Risk | undefined {
  const keys = formatChord(chord);
  const { key = '', modifiers } = chord;
  if (isTerminal(view.window, focused)) return { kind: 'terminal', because: view.window.app };
  if (focused?.states.includes('password') && (key.length === 1 || keys === 'shift+insert'))
    return riskOfTyping(view.window, focused);
  // macOS has Cmd where others have Ctrl, and deletes with Cmd and Backspace.
  const isShortcut = modifiers.includes('ctrl') || modifiers.includes('super');
  const isDelete = key === 'delete' || (key === 'backspace' && modifiers.includes('super'));
  if (isDelete && !(focused && isEditable(focused))) return { kind: 'delete', because: keys };
  if (key === 'enter' && isShortcut) return { kind: 'send', because: keys };

  const showing = view.controls.filter(
    ({ presence, states }) => presence === 'visible' && !states.includes('disabled'),
  );
  const menuItems = showing.filter(({ popup, role }) => popup && role.startsWith('menuitem'));
  if (key === 'enter' || key === 'space') {
    const highlighted = menuItems.findLast(({ states }) => states.includes('selected') || states.includes('focused'));
    if (highlighted) return riskOfActivating(highlighted);
    if (focused && !INERT.has(focused.role) && isOperable(focused)) return riskOfActivating(focused);
    return key === 'enter' ? riskOfSubmitting(view, showing, focused) : undefined;
  }
  // A mnemonic is some letter of its label, and the tree does not say which.
  const isMnemonic = key.length === 1 && !isShortcut;
  const reachable =
    menuItems.length > 0 ? menuItems : modifiers.includes('alt') ? showing.filter(({ role }) => role === 'button') : [];
  return isMnemonic
    ? firstRisk(
        reachable.filter(({ name }) => name.toLowerCase().includes(key)),
        riskOfActivating,
      )
    : undefined;
}

/** Enter in a field presses the default button, or else the button of the form that the field is in. */
function riskOfSubmitting(
  view: WindowView,
  showing: readonly Control[],
  focused: Control | undefined,
): Risk | undefined {
  if (!focused) {
    // Nothing says where the key goes, so any button might get it.
    const buttons = showing.filter(({ role, source, states }) =>
      view.absent ? source === 'pixels' : role === 'button' && states.includes('default'),
    );
    return firstRisk(buttons, riskOfActivating);
  }
  const isComposer = isEditable(focused) && COMPOSER.test(focused.name);
  const inPage = ancestors(focused).some(({ role }) => role === 'document');
  // A page's text area may send on Enter, as chats do. An editor's never does.
  if (focused.states.includes('multiline') && !inPage && !isComposer) return undefined;
  for (const outer of ancestors(focused)) {
    const buttons = descendants(outer).filter(({ role }) => role === 'button');
    const byDefault = buttons.find(({ states }) => states.includes('default'));
    if (byDefault) return riskOfActivating(byDefault);
    const risk = buttons.length <= 8 ? firstRisk(buttons, riskOfActivating) : undefined;
    const isEdge = ['form', 'dialog', 'alertdialog', 'document', 'toolbar'].includes(outer.role);
    if (risk) return risk;
    if (isEdge || buttons.length > 8) break;
  }
  return isComposer ? { kind: 'send', because: focused.name } : undefined;
}

function firstRisk(controls: readonly Control[], judge: (control: Control) => Risk | undefined): Risk | undefined {
  return controls.map(judge).find((risk) => risk !== undefined);
}
