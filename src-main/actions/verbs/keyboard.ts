import type { Risk } from '../../../src-shared/action';
import { Failure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import { formatChord, parseChord } from '../../../src-shared/keys';
import type { CheckResult } from '../../../src-shared/plan';
import {
  type Control,
  descendants,
  focusedIn,
  isEditable,
  isSheetCell,
  nameOf,
  quote,
  type WindowView,
} from '../../grounding/control';
import type { Gesture } from '../../ports/device';
import type { Args } from '../api';
import type { Target } from '../arguments';
import type { Hands, Send } from '../hands';
import { isTerminal, riskOfActivating, riskOfPressing, riskOfTyping } from '../risk';
import type { Secrets } from '../secrets';
import { leftClick } from './pointer';
import { reach } from './reach';
import { firstDifference, hasArrived, isExactly, isSameNumber } from './read-back';

const FOCUS_TIMEOUT_MS = 1000;
/** Counted from the last time that the field changed, so a slow application is not cut short. */
const READ_BACK_MS = 2500;

interface Field {
  view: WindowView;
  control?: Control;
  /** Where to click if it will not take the focus when asked. Missing when it has the focus already. */
  point?: Point;
}

export function key(chord: string): Gesture {
  return { kind: 'press', chord: parseChord(chord) };
}

/** The control that has the keyboard. A window that has just been raised takes a moment to say which that is. */
async function focusedField({ sight, locator, front, overseer, signal }: Hands): Promise<Field> {
  let field: Field | undefined;
  await locator.until(FOCUS_TIMEOUT_MS, signal, async () => {
    const window = await front.keyboard(overseer.holds, signal);
    const view = await sight.viewOf(window.id, {}, signal);
    field = view && { view, control: focusedIn(view) };
    return field?.control ?? (view?.absent || view?.controls.some(({ popup }) => popup) ? true : undefined);
  });
  if (!field) throw new Failure('script', 'wrong-window', 'The window closed before the keys could be sent.', '');
  return field;
}

export async function press(hands: Hands, [keys]: Args<'press'>): Promise<void> {
  await hands.step({}, async ({ text = keys }) => {
    const chord = parseChord(text);
    const isBare = (await hands.sight.stack()).every(({ state }) => state === 'hidden');
    // With no window open the keys go to the desktop, which has shortcuts of its own.
    const { view, control } = isBare ? ({} as Partial<Field>) : await focusedField(hands);
    return {
      action: { verb: 'press', text: formatChord(chord) },
      control,
      view,
      risk: view && riskOfPressing(chord, view, control),
      act: (send) => hands.sendAndSettle(send, { kind: 'press', chord }),
    };
  });
}

export async function type(
  hands: Hands,
  [written, { into, replace = false } = {}]: Args<'type'>,
  secrets: Secrets,
): Promise<void> {
  await hands.step({ target: into, text: written }, async ({ target, text = '' }) => {
    const field = target === undefined ? await focusedField(hands) : await fieldAt(hands, target);
    const { view, control, point } = field;
    const real = secrets.reveal(text).replace(/\r\n?/g, '\n');
    const shown = secrets.shown(text);
    refuseWhatCannotBeTyped(real, field, target !== undefined);
    const secretRisk: Risk | undefined =
      shown === text ? undefined : { kind: 'password', because: control?.name ?? view.window.app };
    const clickRisk = point && control && !isEditable(control) ? riskOfActivating(control) : undefined;
    return {
      action: { verb: 'type', text: shown },
      control,
      view,
      risk: riskOfTyping(view.window, control) ?? secretRisk ?? clickRisk,
      act: async (send) => {
        const result =
          control && isSheetCell(control) && point
            ? await enterCell(hands, send, real, control, point)
            : await enter(hands, send, real, field, replace);
        // An excerpt could hold part of a secret, which no redaction would recognise.
        return secretRisk
          ? {
              ...result,
              expected: 'The field holds the secret.',
              observed: `The check ${result.status === 'unknown' ? 'could not be made' : result.status}.`,
            }
          : result;
      },
    };
  });
}

async function fieldAt(hands: Hands, target: Target): Promise<Field> {
  const { control, view, point } = await reach(hands, target, 'type');
  if (!view) throw new Failure('script', 'not-found', 'There is no window at that point.', '');
  // An editable combo box keeps its text in a field of its own.
  const inner = control?.role === 'combobox' ? descendants(control).find(isEditable) : undefined;
  return { view, control: inner ? { ...inner, name: inner.name || (control?.name ?? '') } : control, point };
}

function isReadable(control: Control | undefined): control is Control {
  return control !== undefined && control.source === 'tree' && isEditable(control) && control.role !== 'terminal';
}

function refuseWhatCannotBeTyped(text: string, { view, control }: Field, wasNamed: boolean): void {
  const refusal = (message: string, remedy: string): Failure =>
    new Failure('script', 'cannot-type', message, `Nothing was typed. ${remedy}`);
  if (/[^\P{Cc}\n\t]|\p{Cs}/u.test(text))
    throw refusal('The text holds a control character or half a character.', 'Use press() for keys.');
  const hasLines =
    isReadable(control) &&
    (control.states.includes('multiline') ||
      control.role === 'document' ||
      control.role === 'paragraph' ||
      isSheetCell(control));
  if (text.includes('\n') && !hasLines && (!view.absent || isTerminal(view.window, control))) {
    throw refusal(
      `The ${control ? nameOf(control) : 'window'} is not a multi-line field, and the text has a newline.`,
      "To submit, call press('enter').",
    );
  }
  if (!control || control.source === 'pixels') return;
  if (control.states.includes('readonly')) throw refusal(`The ${nameOf(control)} is read-only.`, '');
  // A space would press these, and a letter might be a shortcut.
  const isPressable = ['button', 'link', 'checkbox', 'radio', 'switch', 'menuitem'].includes(control.role);
  if (isPressable || (wasNamed && control.role === 'combobox' && !isEditable(control))) {
    throw refusal(
      `The ${nameOf(control)} ${wasNamed ? 'is' : 'has the keyboard, and is'} not a text field.`,
      'Name the field with `into`, or use choose().',
    );
  }
}

/** Returns whether the focus had to be moved. */
async function giveFocus(hands: Hands, send: Send, { view, control, point }: Field): Promise<boolean> {
  const { sight, locator, front, overseer, signal } = hands;
  if (!point) return false;
  if (view.window.state !== 'focused') await sight.device.screen.activate(view.window.id, signal);
  front.set(view.window, overseer.holds);
  if (!isReadable(control)) {
    await hands.sendAndSettle(send, leftClick(point));
    return true;
  }
  const hasFocus = async (): Promise<true | undefined> =>
    (await sight.device.trees.refresh(control.key))?.states.includes('focused') || undefined;
  if (control.states.includes('focused') && (await hasFocus())) return false;
  if ((await sight.device.trees.focus(control.key)) && (await locator.until(FOCUS_TIMEOUT_MS, signal, hasFocus)))
    return true;
  await hands.sendAndSettle(send, leftClick(point));
  if (await locator.until(FOCUS_TIMEOUT_MS, signal, async () => (await hasFocus()) ?? holdsFocus(hands, control)))
    return true;
  throw new Failure('script', 'no-effect', `The ${nameOf(control)} would not take the keyboard.`, 'Nothing was typed.');
}

/** A document hands the focus to one of its paragraphs. */
async function holdsFocus({ locator, signal }: Hands, control: Control): Promise<true | undefined> {
  const [now] = (await locator.search.again(control, signal)).controls;
  return (now && descendants(now).some(({ states }) => states.includes('focused'))) || undefined;
}

async function enter(hands: Hands, send: Send, text: string, field: Field, replace: boolean): Promise<CheckResult> {
  const { sight, front, overseer, signal } = hands;
  const { view, control } = field;
  const moved = await giveFocus(hands, send, field);
  const sendKeys: Send = async (gesture) => {
    // Any application can take the keyboard between two gestures.
    await front.keyboard(overseer.holds, signal);
    await send(gesture);
  };
  const inTerminal = isTerminal(view.window, control);
  const readable = isReadable(control) && !control.states.includes('password') ? control : undefined;
  const before = readable && (await sight.device.trees.text(readable.key, signal));

  if (replace && before !== '') await sendKeys(key(inTerminal ? 'ctrl+u' : 'ctrl+a'));
  // Taking the focus selects all of some fields, and the text is to be added to what is there.
  else if (moved && before) await sendKeys(key(readable.states.includes('multiline') ? 'ctrl+end' : 'end'));
  const typing: Gesture = {
    kind: 'type',
    text,
    into: inTerminal ? 'terminal' : isReadable(control) ? 'field' : 'unknown',
  };
  const gesture = text === '' && replace && before !== '' && !inTerminal ? key('backspace') : typing;

  if (!readable || before === undefined) {
    await hands.sendAndSettle(sendKeys, gesture);
    return {
      status: 'unknown',
      expected: 'The field holds the text.',
      observed: 'This field cannot be read back.',
      method: 'tree',
    };
  }
  await sendKeys(gesture);
  const isRight = (now: string): boolean => (replace ? isExactly(text, now) : hasArrived(text, before, now));
  const isCompleted = (now: string): boolean =>
    text !== '' && now !== before && now.startsWith(text) && !readable.states.includes('multiline');
  let after = await readBack(hands, readable, (now) => isRight(now) || isCompleted(now));
  if (!isRight(after) && isCompleted(after)) {
    // Address bars and file dialogs add a selected suggestion.
    await sendKeys(key('delete'));
    after = await readBack(hands, readable, isRight);
  }
  return compared(hands, readable, text, after, isRight(after), replace);
}

async function enterCell(hands: Hands, send: Send, text: string, cell: Control, point: Point): Promise<CheckResult> {
  await hands.sendAndSettle(send, leftClick(point));
  await hands.front.keyboard(hands.overseer.holds, hands.signal);
  if (text === '') await send(key('delete'));
  else {
    // In the cell's editor a paste is plain text, and asks nothing.
    for (const gesture of [key('f2'), key('ctrl+a')]) await send(gesture);
    await send({ kind: 'type', text, into: 'field' });
    // Removes a suggestion from the column's other cells.
    await send(key('delete'));
    await send(key('enter'));
  }
  const isFormula = text.startsWith('=');
  const isRight = (now: string): boolean => (isFormula ? now !== '' : isExactly(text, now) || isSameNumber(text, now));
  const after = await readBack(hands, cell, isRight);
  const result = compared(hands, cell, text, after, isRight(after), true);
  return isFormula && result.status === 'passed'
    ? { ...result, status: 'unknown', observed: `It shows ${quote(after)}.` }
    : result;
}

async function readBack(
  { sight, locator, signal }: Hands,
  control: Control,
  isDone: (text: string) => boolean,
): Promise<string> {
  let last: string | undefined;
  for (;;) {
    const changed = await locator.until(READ_BACK_MS, signal, async () => {
      const now = await sight.device.trees.text(control.key, signal);
      return now === last ? undefined : now;
    });
    if (changed === undefined || isDone(changed)) return changed ?? last ?? '';
    last = changed;
  }
}

function compared(
  { sight }: Hands,
  control: Control,
  text: string,
  after: string,
  isRight: boolean,
  isWhole: boolean,
): CheckResult {
  const [wanted, got] = [sight.redactor.text(text), sight.redactor.text(after)];
  const [expected, observed] = isRight || !isWhole ? [wanted, got] : firstDifference(wanted, got);
  return {
    status: isRight ? 'passed' : 'failed',
    expected: `The ${nameOf(control)} ${isWhole ? 'holds' : 'gains'} ${quote(expected)}.`,
    observed: isRight ? 'It does.' : `It holds ${quote(observed, 160)}.`,
    method: 'tree',
  };
}
