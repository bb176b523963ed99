import type { Risk } from '../../../src-shared/action';
import { Failure, hasCode } from '../../../src-shared/failure';
import { formatChord, parseChord } from '../../../src-shared/keys';
import type { CheckResult } from '../../../src-shared/plan';
import { clock } from '../../base/clock';
import {
  type Control,
  ancestors,
  descendants,
  focusedIn,
  isEditable,
  isSheetCell,
  nameOf,
  openPopupOf,
  type WindowView,
} from '../../screen/control';
import { partsOf } from '../../screen/date-parts';
import { Incomplete, type WindowGap } from '../../screen/gaps';
import { cutsOf } from '../../ports/coverage';
import type { Args } from '../api';
import { isPoint, type Target } from '../arguments';
import type { Hands, Send } from '../hands';
import { FIND_TIMEOUT_MS, LOOKUPS, notAnswering } from '../locator';
import { isTerminal, riskOfActivating, riskOfPressing, riskOfTyping } from '../risk';
import type { Secrets } from '../secrets';
import { enterBare, isBare, type Wish } from './bare-field';
import { dateEntry } from './date-field';
import { enter, type Field, FOCUS_TIMEOUT_MS, isReadable } from './field';
import { textOnlyTo } from './gestures';
import { bringIntoView, reach } from './reach';
import { enterCell } from './sheet';
import { enterUnreadable } from './unreadable-field';

const VALIDATION_MS = 1000;

/** The control that has the keyboard. A window that has just been raised takes a moment to say which that is. */
async function focusedField({ sight, locator, front, gate, signal }: Hands, isText: boolean): Promise<Field> {
  let field: Field | undefined;
  await locator.until(FOCUS_TIMEOUT_MS, signal, async () => {
    await locator.until(FIND_TIMEOUT_MS, signal, async () => {
      const window = await front.keyboard(gate.holds, signal);
      const view = await sight.viewOf(window.id, {}, signal);
      field = view && { view, control: focusedIn(view) };
      // Keys would wait in line, and then go to whatever the application has come up with.
      const isChanging = isText && field?.control !== undefined && locator.pageChanges.affects(field.control);
      return (view && view.absent !== 'frozen' && !isChanging) || undefined;
    });
    return (
      field?.control ?? (!field || field.view.absent || field.view.controls.some(({ popup }) => popup) || undefined)
    );
  });
  if (!field) throw new Failure('script', 'wrong-window', 'The window closed before the keys could be sent.', '');
  if (field.view.absent === 'frozen') throw notAnswering(field.view);
  if (field.control || cutsIn(field.view).length === 0) return field;
  // The gate has to know where the keys go, and that may be in the part of the tree that was not reached.
  const view = (await sight.viewOf(field.view.window.id, { extent: 'everything' }, signal)) ?? field.view;
  const [control, cuts] = [focusedIn(view), cutsIn(view)];
  if (control || cuts.length === 0) return { view, control };
  throw new Incomplete('which control has the keyboard', cuts, 'Nothing was sent. Name the field with `into`.');
}

function cutsIn({ coverage, window, absent }: WindowView): WindowGap[] {
  return absent ? [] : cutsOf(coverage).map((gap) => ({ ...gap, window }));
}

/** A dialog enables its button a moment after its field was filled in, and ignores Enter until then. */
async function awaitValidation({ sight, locator, signal }: Hands): Promise<void> {
  const left = locator.lastInput + VALIDATION_MS - clock.now();
  const dialog = left > 0 && (await sight.stack()).find(({ kind, state }) => kind === 'dialog' && state === 'focused');
  if (!dialog) return;
  await locator.until(left, signal, async () => {
    const view = await sight.viewOf(dialog.id, { pixels: 'last' }, signal);
    const isWaiting = ({ role, visible, states }: Control): boolean =>
      role === 'button' && visible !== undefined && states.includes('disabled');
    return view?.controls.some(isWaiting) ? undefined : true;
  });
}

export async function press(hands: Hands, [keys]: Args<'press'>): Promise<void> {
  await hands.step({}, async ({ text = keys }) => {
    const button = hands.sight.device.platform.buttons?.find((name) => name === text.trim().toLowerCase());
    const chord = button ? { modifiers: [], key: button } : parseChord(text);
    if (formatChord(chord) === 'enter') await awaitValidation(hands);
    // With no window open the keys go to the desktop, which has shortcuts of its own. So do a phone's buttons, but Back.
    const isBare = button ? button !== 'back' : (await hands.sight.stack()).every(({ state }) => state === 'hidden');
    const { view, control } = isBare ? ({} as Partial<Field>) : await focusedField(hands, false);
    return {
      action: { verb: 'press', text: formatChord(chord) },
      control,
      view,
      risk: view && riskOfPressing(chord, view, control),
      act: async (send) => {
        const result = await hands.sendAndSettle(send, { kind: 'press', chord });
        hands.front.pressed(chord);
        return result;
      },
    };
  });
}

/** A field that goes before any input is looked up again, in a new step, as what was approved was the old field. */
export async function type(hands: Hands, args: Args<'type'>, secrets: Secrets): Promise<void> {
  for (let lookups = 1; ; lookups++) {
    const { lastInput } = hands.locator;
    try {
      return await typeOnce(hands, args, secrets);
    } catch (error) {
      if (!hasCode(error, 'element-gone') || hands.locator.lastInput !== lastInput || lookups === LOOKUPS) throw error;
    }
  }
}

async function typeOnce(
  hands: Hands,
  [written, { into, replace = false } = {}]: Args<'type'>,
  secrets: Secrets,
): Promise<void> {
  await hands.step({ target: into, text: written }, async ({ target, text = '' }) => {
    const field = target === undefined ? await focusedField(hands, true) : await fieldAt(hands, target);
    const { view, control } = field;
    const real = secrets.reveal(text).replace(/\r\n?/g, '\n');
    const shown = secrets.shown(text);
    refuseWhatCannotBeTyped(real, field, target !== undefined);
    const secretRisk: Risk | undefined =
      shown === text ? undefined : { kind: 'password', because: control?.name ?? view.window.app };
    const entry = entryOf(hands, field, {
      text: real,
      replace,
      point: typeof target === 'object' && isPoint(target) ? target : undefined,
    });
    const clickRisk = field.aim && control && !isEditable(control) ? riskOfActivating(control) : undefined;
    return {
      action: { verb: 'type', text: shown },
      control,
      view,
      risk: riskOfTyping(view.window, control) ?? secretRisk ?? clickRisk,
      act: async (send) => {
        const result = await entry(textOnlyTo(view.window, send));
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
  const { control, view, point } = await reach(hands, target, { purpose: 'type' });
  if (!view) throw new Failure('script', 'not-found', 'There is no window at that point.', '');
  // An editable combo box keeps its text in a field of its own.
  const inner = control?.role === 'combobox' ? descendants(control).find(isEditable) : undefined;
  const field = inner ? { ...inner, name: inner.name || (control?.name ?? '') } : control;
  const isPlace = typeof target === 'object' && isPoint(target);
  return {
    view,
    control: field,
    aim: (send) =>
      isPlace || !isReadable(field) || isSheetCell(field)
        ? Promise.resolve({ point, control: field })
        : bringIntoView(hands, { control: inner ?? field, view }, { send }),
  };
}

/** How the text gets into this kind of field. */
function entryOf(hands: Hands, field: Field, wish: Wish): (send: Send) => Promise<CheckResult> {
  const [{ control, view }, { text, replace }] = [field, wish];
  const date = control && [control, ...(field.aim ? [] : ancestors(control))].find((one) => partsOf(one).length > 0);
  if (date) return dateEntry(hands, text, date, view);
  if (isBare(field) && !isTerminal(view.window, control)) return (send) => enterBare(hands, send, field, wish);
  if (!isReadable(control)) return (send) => enterUnreadable(hands, send, text, field, replace);
  if (!isSheetCell(control)) return (send) => enter(hands, send, text, field, replace);
  return (send) => enterCell(hands, send, text, { ...field, control });
}

function refuseWhatCannotBeTyped(text: string, { view, control }: Field, wasNamed: boolean): void {
  const refusal = (message: string, remedy: string): Failure =>
    new Failure('script', 'cannot-type', message, `Nothing was typed. ${remedy}`);
  if (/[^\P{Cc}\n\t]|\p{Cs}/u.test(text))
    throw refusal('The text holds a control character or half a character.', 'Use press() for keys.');
  // Each letter would pick an item.
  if (openPopupOf(view) === 'menu')
    throw refusal('A menu is open, and would take the keys.', "Use menu(), or close it with press('escape').");
  const hasLines =
    control?.source === 'tree' &&
    isEditable(control) &&
    !isTerminal(view.window, control) &&
    partsOf(control).length === 0 &&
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
