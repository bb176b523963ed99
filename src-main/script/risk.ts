import type { Risk } from '../../src-shared/action';
import type { Role } from '../../src-shared/elements';
import { type Chord, formatChord } from '../../src-shared/keys';
import type { AppWindow } from '../ports/device';
import {
  ancestors,
  type Control,
  descendants,
  isEditable,
  isMenuItem,
  isOperable,
  pageOf,
  shorten,
  type WindowView,
} from '../screen/control';
import { isSearching } from './effects/forms';
import { dialogAround, isOpener } from './effects/pressed';
import {
  isAssent,
  isComposer,
  isFindAndReplace,
  isSearch,
  riskOfCommand,
  riskOfQuestion,
  riskOfWords,
} from './risk-words';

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
/** These mostly lead somewhere, so they are risky only where their label is a plain command. */
const LEADING = new Set<Role>(['link', 'listitem', 'option', 'text', 'paragraph']);
/** A longer text that is no control of its own is prose, which happens to hold the word. */
const MAX_PHRASE = 80;
const TERMINALS =
  /term(inal|inator|inology)?\b|konsole|\bconsole\b|alacritty|kitty|tilix|rxvt|ptyxis|ghostty|guake|yakuake|powershell|iterm|^(foot|st|kgx|cmd|pwsh)$/i;
/** What xterm.js, the terminal inside many editors, calls the field that takes its keys. */
const TERMINAL_FIELD = /^Terminal (\d+\b|input$)/;
/** These take Ctrl+D for Delete, and so does a file dialog of Windows. */
const DELETING_BY_CTRL_D = /^(explorer|outlook|olk)$/i;

export function isTerminal(window: AppWindow, control?: Control): boolean {
  if (control?.role === 'terminal' || (control?.role === 'textbox' && TERMINAL_FIELD.test(control.name))) return true;
  if (window.runsCommands || !TERMINALS.test(window.app)) return false;
  const isScreen = (one: Control): boolean => one.role === 'canvas' || one.states.includes('multiline');
  return !control || control.source === 'pixels' || !isOperable(control) || isScreen(control);
}

function riskOfCommands(window: AppWindow, control?: Control): Risk | undefined {
  return window.runsCommands || isTerminal(window, control) ? { kind: 'terminal', because: window.app } : undefined;
}

/** Of pressing this control, by mouse or by key. */
export function riskOfActivating(control: Control): Risk | undefined {
  if (control.window.runsCommands) return riskOfCommands(control.window);
  const operable = [control, ...ancestors(control)].filter(isOperable);
  const [pressed = control] = operable;
  // A control without a name does what the one around it says.
  const around = operable.find(({ name }) => name !== '');
  const label = pressed.name || control.name || (around && !INERT.has(around.role) ? around.name : '');
  const isProse = label.length > MAX_PHRASE && (pressed.source === 'pixels' || !isOperable(pressed));
  const isFilter = pressed.role === 'option' && isSearching(pressed.parent?.parent ?? pressed);
  if (INERT.has(pressed.role) || isProse || isFilter || (isMenuItem(pressed) && isOpener(pressed))) return undefined;
  const isLeading =
    pressed.source === 'tree' && LEADING.has(pressed.role) && (pressed.role === 'link' || !pageOf(pressed));
  // An item of Send To sends, whatever it is called.
  const menus = isMenuItem(pressed) ? ancestors(pressed).filter(isMenuItem) : [];
  const risk =
    (isLeading ? riskOfCommand(label) : riskOfWords(label)) ??
    (isAssent(label) ? riskOfDialog(pressed) : undefined) ??
    menus.map(({ name }) => riskOfWords(name)).find(Boolean);
  // Replacing text can be undone; replacing a file cannot.
  const editsText = ancestors(pressed).some(({ role, name }) => role === 'dialog' && isFindAndReplace(name));
  return risk?.kind === 'overwrite' && editsText ? undefined : risk;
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
  const isPassword = field?.states.includes('password');
  return riskOfCommands(window, field) ?? (field && isPassword ? { kind: 'password', because: field.name } : undefined);
}

export function riskOfPressing(chord: Chord, view: WindowView, focused: Control | undefined): Risk | undefined {
  const keys = formatChord(chord);
  const { key = '', modifiers } = chord;
  const commands = riskOfCommands(view.window, focused);
  if (commands) return commands;
  if (focused?.states.includes('password') && (key.length === 1 || keys === 'shift+insert'))
    return riskOfTyping(view.window, focused);
  // macOS has Cmd where others have Ctrl, and deletes with Cmd and Backspace.
  const isShortcut = modifiers.includes('ctrl') || modifiers.includes('super');
  const isDelete = key === 'delete' || (key === 'backspace' && modifiers.includes('super'));
  const isEditing = focused !== undefined && isEditable(focused) && !focused.states.includes('readonly');
  if (isDelete && !isEditing) return { kind: 'delete', because: keys };
  if (key === 'd' && modifiers.includes('ctrl') && deletesByCtrlD(view)) return { kind: 'delete', because: keys };
  if (key === 'enter' && isShortcut) return { kind: 'send', because: keys };

  const showing = view.controls.filter(
    ({ presence, states }) => presence === 'visible' && !states.includes('disabled'),
  );
  // Some menus are made of buttons. A popup beside a field that keeps the keyboard is none.
  const menuItems = showing.filter(
    ({ popup, role }) => popup && (role.startsWith('menuitem') || (role === 'button' && !isEditing)),
  );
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
  return isMnemonic ? firstRisk(reachable.filter(({ name }) => name.toLowerCase().includes(key))) : undefined;
}

function deletesByCtrlD({ window, controls }: WindowView): boolean {
  const hasList = controls.some(({ role }) => role === 'listbox' || role === 'tree');
  return DELETING_BY_CTRL_D.test(window.app) || (window.kind === 'dialog' && hasList);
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
    return firstRisk(buttons);
  }
  if (isEditable(focused) && isSearch(focused.name)) return undefined;
  const isChat = isEditable(focused) && isComposer(focused.name);
  const inPage = ancestors(focused).some(({ role }) => role === 'document');
  // A page's text area may send on Enter, as chats do. An editor's never does.
  if (focused.states.includes('multiline') && !inPage && !isChat) return undefined;
  for (const outer of ancestors(focused)) {
    const buttons = descendants(outer).filter(({ role }) => role === 'button');
    const byDefault = buttons.find(({ states }) => states.includes('default'));
    if (byDefault) return riskOfActivating(byDefault);
    const risk = buttons.length <= 8 ? firstRisk(buttons) : undefined;
    const isEdge = ['form', 'dialog', 'alertdialog', 'document', 'toolbar'].includes(outer.role);
    if (risk) return risk;
    if (isEdge || buttons.length > 8) break;
  }
  return isChat ? { kind: 'send', because: focused.name } : undefined;
}

function firstRisk(controls: readonly Control[]): Risk | undefined {
  return controls.map(riskOfActivating).find((risk) => risk !== undefined);
}
