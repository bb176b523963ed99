import { Failure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { type Control, descendants, isEditable, nameOf, quote, type WindowView } from '../../grounding/control';
import type { Gesture } from '../../ports/device';
import type { Hands, Send } from '../hands';
import { isGone } from '../locator';
import { isTerminal } from '../risk';
import { editingKey, key, leftClick, toKeyboard } from './gestures';
import { firstDifference, hasArrived, hasLengthOf, isExactly } from './read-back';

export const FOCUS_TIMEOUT_MS = 1000;
/** Counted from the last time that the field changed, so a slow application is not cut short. */
const READ_BACK_MS = 2000;

export interface Field {
  view: WindowView;
  control?: Control;
  /** Finds where to click if it will not take the focus when asked. Missing when it has the focus already. */
  aim?: (send: Send) => Promise<{ point: Point; control?: Control }>;
}

export function isReadable(control: Control | undefined): control is Control & { source: 'tree' } {
  return control !== undefined && control.source === 'tree' && isEditable(control) && control.role !== 'terminal';
}

async function raise({ sight, front, overseer, signal }: Hands, { window }: WindowView): Promise<void> {
  await overseer.checkpoint();
  if (window.state !== 'focused') await sight.device.screen.activate(window.id, signal);
  front.set(window, overseer.holds);
}

/** Gives the field as it now is, and whether the focus had to be moved. */
export async function giveFocus(
  hands: Hands,
  send: Send,
  { view, control: first, aim }: Field,
): Promise<{ control?: Control; moved: boolean }> {
  const { sight, locator, signal } = hands;
  const { trees } = sight.device;
  if (!aim) return { control: first, moved: false };
  await raise(hands, view);
  const hasFocus = async ({ key: own }: Control): Promise<true | undefined> =>
    (await trees.refresh(own))?.states.includes('focused') || undefined;
  if (isReadable(first)) {
    if (first.states.includes('focused') && (await hasFocus(first))) return { control: first, moved: false };
    // A document hands the focus to one of its parts.
    const gotFocus = async (): Promise<true | undefined> =>
      (await hasFocus(first)) ?? (first.children.length > 0 ? holdsFocus(hands, first) : undefined);
    if ((await trees.focus(first.key)) && (await locator.until(FOCUS_TIMEOUT_MS, signal, gotFocus)))
      return { control: first, moved: true };
  }
  const { point, control } = await aim(send);
  // The middle of a spin button may be one of its buttons.
  const spinner = control?.role === 'spinbutton' ? control.visible : undefined;
  await hands.sendAndSettle(
    send,
    leftClick(spinner ? { x: spinner.x + Math.min(8, spinner.width >> 1), y: point.y } : point),
  );
  if (!isReadable(control)) return { control, moved: true };
  const gotFocus = async (): Promise<true | undefined> => (await hasFocus(control)) ?? holdsFocus(hands, control);
  if (await locator.until(FOCUS_TIMEOUT_MS, signal, gotFocus)) return { control, moved: true };
  throw new Failure('script', 'no-effect', `The ${nameOf(control)} would not take the keyboard.`, 'Nothing was typed.');
}

async function holdsFocus({ locator, signal }: Hands, control: Control): Promise<true | undefined> {
  const [now] = (await locator.search.again(control, signal)).controls;
  return (now && descendants(now).some(({ states }) => states.includes('focused'))) || undefined;
}

export async function enter(
  hands: Hands,
  send: Send,
  text: string,
  field: Field,
  replace: boolean,
): Promise<CheckResult> {
  const { control, moved } = await giveFocus(hands, send, field);
  const sendKeys = toKeyboard(hands, send);
  if (!isReadable(control)) {
    const inTerminal = isTerminal(field.view.window, control);
    if (replace) await sendKeys(inTerminal ? key('ctrl+u') : editingKey(hands, 'selectAll'));
    const typing: Gesture = { kind: 'type', text, into: inTerminal ? 'terminal' : 'unknown' };
    await hands.sendAndSettle(sendKeys, text === '' && replace && !inTerminal ? key('backspace') : typing);
    return control?.role === 'terminal' ? echoed(hands, control, text) : unchecked('This field cannot be read back.');
  }

  const before = (await readBack(hands, control, () => true)) ?? '';
  const isMultiline = control.states.includes('multiline') || control.role === 'document';
  if (replace && before !== '') await sendKeys(editingKey(hands, 'selectAll'));
  // Taking the focus selects all of some fields, and the text is to be added to what is there.
  else if (moved && before !== '') await sendKeys(editingKey(hands, isMultiline ? 'textEnd' : 'lineEnd'));
  await sendKeys(text === '' && replace && before !== '' ? key('backspace') : { kind: 'type', text, into: 'field' });
  if (control.states.includes('password')) return counted(hands, control, text, replace ? '' : before);

  const isRight = (now: string): boolean => (replace ? isExactly(text, now) : hasArrived(text, before, now));
  const typedSoFar = replace ? text : before + text;
  const isCompleted = (now: string): boolean =>
    text !== '' &&
    !isMultiline &&
    [typedSoFar, text].some((start) => now.startsWith(start) && (replace || now !== before));
  let after = await readBack(hands, control, (now) => isRight(now) || isCompleted(now));
  if (after !== undefined && !isRight(after) && isCompleted(after)) {
    // Address bars and file dialogs add a selected suggestion.
    await sendKeys(key('delete'));
    after = await readBack(hands, control, isRight);
  }
  if (after === undefined) return unchecked('The field went away as it was typed into.');
  return compared(hands, control, text, after, isRight(after), replace || before === '');
}

function unchecked(observed: string): CheckResult {
  return { status: 'unknown', expected: 'The field holds the text.', observed, method: 'tree' };
}

/** A terminal need not show what it is given, so not finding the text proves nothing. */
async function echoed({ sight, signal }: Hands, terminal: Control, text: string): Promise<CheckResult> {
  const unwrapped = (lines: string): string => lines.replace(/\s+/g, '');
  const shown = await sight.device.trees.text(terminal.key, signal);
  return unwrapped(shown).endsWith(unwrapped(text))
    ? { status: 'passed', expected: 'The terminal shows the text.', observed: 'It does.', method: 'tree' }
    : unchecked('The terminal does not end with it.');
}

/** A password field tells only how long its text is. A selection may have been replaced. */
async function counted(hands: Hands, control: Control, text: string, before: string): Promise<CheckResult> {
  const isRight = (now: string): boolean =>
    hasLengthOf(before + text, now) || (now !== before && hasLengthOf(text, now));
  const after = await readBack(hands, control, isRight);
  if (after === undefined || isRight(after)) return unchecked('It has the right length, and cannot be read.');
  return {
    status: 'failed',
    expected: `The ${nameOf(control)} holds ${Array.from(before + text).length} characters.`,
    observed: `It holds ${after.length} characters.`,
    method: 'tree',
  };
}

/** The field's text once it is as wanted, or has stopped changing. Undefined when the field has gone. */
export async function readBack(
  { sight, locator, signal }: Hands,
  control: Control,
  isDone: (text: string) => boolean,
): Promise<string | undefined> {
  let { key: current } = control;
  const textNow = async (): Promise<string | undefined> => {
    const text = await sight.device.trees.text(current, signal).catch(isGone);
    if (text !== true) return text;
    // A page may build a field anew, with its text or without.
    const view = await sight.viewOf(control.window.id, { pixels: 'last' }, signal);
    const [heir, rival] =
      view?.controls.filter(({ role, name }) => role === control.role && name === control.name) ?? [];
    if (!heir || rival || heir.key === current) return undefined;
    current = heir.key;
    return textNow();
  };
  let last: { text?: string } | undefined;
  for (;;) {
    const changed = await locator.until(READ_BACK_MS, signal, async () => {
      const text = await textNow();
      return last && text === last.text ? undefined : { text };
    });
    if (!changed || (changed.text !== undefined && isDone(changed.text))) return (changed ?? last)?.text;
    last = changed;
  }
}

export function compared(
  { sight }: Hands,
  control: Control,
  text: string,
  after: string,
  isRight: boolean,
  isWhole: boolean,
): CheckResult {
  const [wanted, got] = [sight.redactor.text(text), sight.redactor.text(after)];
  // Text is mostly added at the end.
  const end = got.length > 160 ? `…${got.slice(-150)}` : got;
  const [expected, observed] = isRight || !isWhole ? [wanted, end] : firstDifference(wanted, got);
  return {
    status: isRight ? 'passed' : 'failed',
    expected: `The ${nameOf(control)} ${isWhole ? 'holds' : 'gains'} ${quote(expected)}.`,
    observed: isRight ? 'It does.' : `It holds ${quote(observed, 160)}.`,
    method: 'tree',
  };
}
