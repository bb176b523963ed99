import { Failure } from '../../../src-shared/failure';
import type { CheckResult } from '../../../src-shared/plan';
import { type Control, dialogOver, nameOf, quote, type WindowView } from '../../screen/control';
import type { AppWindow, Gesture } from '../../ports/device';
import type { Hands, Send } from '../hands';
import { entriesFor, type Entry } from './cell-entries';
import { enter, type Field, inView, readBack } from './field';
import { key, leftClick, toKeyboard } from './gestures';
import { isExactly } from './read-back';
import { sheetKeysOf } from './sheet-keys';
import { formatAsText } from './text-format';

const PLACE = /^[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?$/;
const CURSOR_TIMEOUT_MS = 3000;

/** The field that tells where the cursor is, and moves it to any cell that is typed there. LibreOffice 25 hides it. */
function nameBoxOf(view: WindowView): Control | undefined {
  if (sheetKeysOf(view.window).goTo.place !== 'Name Box') return undefined;
  return view.controls.find(({ role, value, visible }) => role === 'textbox' && visible && PLACE.test(value ?? ''));
}

export async function goToCell(hands: Hands, send: Send, cell: Control, view: WindowView): Promise<CheckResult> {
  const { sight, locator, signal } = hands;
  const sendKeys = toKeyboard(hands, send, view.window);
  const { goTo } = sheetKeysOf(view.window);
  const noWay = (remedy: string): Failure =>
    new Failure(
      'script',
      'no-effect',
      `The way to the ${nameOf(cell)} is the ${goTo.place}, which would not take the keyboard.`,
      remedy,
    );
  if (goTo.place === 'Go To dialog') {
    await hands.sendAndSettle(sendKeys, key(goTo.key));
    const dialog = await locator.until(CURSOR_TIMEOUT_MS, signal, () => dialogOf(hands, view));
    if (!dialog) throw noWay('Scroll there.');
    const toDialog = toKeyboard(hands, send, dialog);
    await toDialog({ kind: 'type', text: cell.name, into: 'field' });
    const result = await hands.sendAndSettle(toDialog, key('enter'));
    await closing(hands, view);
    return result;
  }
  const box = nameBoxOf(view);
  if (box?.visible) {
    const typed = await enter(hands, send, cell.name, inView(box, view), true);
    if (typed.status !== 'passed') return typed;
  } else {
    await hands.sendAndSettle(sendKeys, key(goTo.key));
    // Were the keyboard still on the sheet, the name would be written into a cell.
    const hasLeft = async (): Promise<true | undefined> =>
      (await sight.device.trees.refresh(cell.parent?.key ?? ''))?.states.includes('focused') === false || undefined;
    if (!(await locator.until(CURSOR_TIMEOUT_MS, signal, hasLeft)))
      throw noWay('Switch the formula bar on, or scroll there.');
    await sendKeys(key('ctrl+a'));
    await sendKeys({ kind: 'type', text: cell.name, into: 'field' });
  }
  return hands.sendAndSettle(sendKeys, key('enter'));
}

async function dialogOf({ sight }: Hands, { window }: WindowView): Promise<AppWindow | undefined> {
  return dialogOver(await sight.stack(), window);
}

async function closing(hands: Hands, view: WindowView): Promise<void> {
  await hands.locator.until(CURSOR_TIMEOUT_MS, hands.signal, async () =>
    (await dialogOf(hands, view)) ? undefined : true,
  );
}

/** Tries one way after another until the cell shows what was meant, and takes back each that came out wrong. */
export async function enterCell(
  hands: Hands,
  send: Send,
  text: string,
  { control: cell, view, aim }: Field & { control: Control },
): Promise<CheckResult> {
  const { sight, memory } = hands;
  const entries = entriesFor(text, memory.origins, memory.decimalMarks.get(view.window.id) ?? '.');
  const said = (what: string): string => quote(sight.redactor.text(what), 160);
  const expected = `The ${nameOf(cell)} holds ${said(text)}.`;
  if (aim) await hands.sendAndSettle(send, leftClick((await aim(send)).point));
  let before = await textOf(hands, cell);
  let [literals, trouble, isAtCell, state] = [0, '', true, 'The cell is as it was.'];
  for (const entry of entries) {
    if (literals < (entry.afterLiteral ?? 0)) break;
    if (!isAtCell) await goToCell(hands, send, cell, view);
    await refuseUnlessAt(hands, cell, nameBoxOf(view));
    if (entry.needsTextFormat) {
      await formatAsText(hands, send, cell, view);
      [before, state] = [await textOf(hands, cell), 'The cell holds what it did, formatted as text.'];
    }
    const { shown, refusal } = await commit(hands, send, entry, { cell, view, before });
    const showing = refusal ? 'wrong' : entry.judge(shown);
    if (showing === 'right' || showing === 'untold') {
      if (entry.mark) memory.decimalMarks.set(view.window.id, entry.mark);
      // Calc gives no text for an error.
      const seen = shown || text === '' ? `It shows ${said(shown)}.` : 'It shows nothing, or an error.';
      const observed = isExactly(text, shown) ? 'It does.' : seen;
      return { status: showing === 'right' ? 'passed' : 'unknown', expected, observed, method: 'tree' };
    }
    literals = showing === 'literal' ? literals + 1 : 0;
    if (showing !== 'literal' || !trouble) trouble = refusal ?? `The sheet made ${said(shown)} of it.`;
    // Where nothing was entered, undoing would take back something else.
    isAtCell = shown !== before || refusal !== undefined;
    const left = shown === before ? before : await undo(hands, send, { cell, view, before });
    if (left !== before)
      return { status: 'failed', expected, observed: `${trouble} It still holds ${said(left)}.`, method: 'tree' };
  }
  return { status: 'failed', expected, observed: `${trouble} ${state}`, method: 'tree' };
}

async function textOf(hands: Hands, cell: Control): Promise<string> {
  return (await readBack(hands, cell, () => true)) ?? '';
}

interface Place {
  cell: Control;
  view: WindowView;
  /** What the cell showed. */
  before: string;
}

/** Gives what the cell then shows. A dialog that objects is read and closed, as it holds the entry in the cell's editor. */
async function commit(
  hands: Hands,
  send: Send,
  entry: Entry,
  { cell, view, before }: Place,
): Promise<{ shown: string; refusal?: string }> {
  const { locator, signal } = hands;
  const sendKeys = toKeyboard(hands, send, view.window);
  const { edit, finish, staysInEditor } = sheetKeysOf(view.window);
  if (entry.keys !== '') {
    // In the cell's editor a paste is plain text, and asks nothing.
    for (const chord of edit) await sendKeys(key(chord));
    await sendKeys({ kind: 'type', text: entry.keys, into: 'field' });
    for (const chord of finish) await sendKeys(key(chord));
  }
  const last = key(entry.keys === '' ? 'delete' : 'enter');
  // What the cell showed before must not be taken for the result.
  await (entry.judge(before) === 'wrong' ? sendKeys(last) : hands.sendAndSettle(sendKeys, last));
  const outcome = await locator.until(CURSOR_TIMEOUT_MS, signal, async () => {
    const [dialog, shown] = [await dialogOf(hands, view), await textOf(hands, cell)];
    return dialog || shown !== before || entry.judge(shown) !== 'wrong' ? { dialog, shown } : undefined;
  });
  if (!outcome?.dialog) return { shown: outcome?.shown ?? before };
  const refusal = await locator.explainer.dialog(outcome.dialog, signal);
  await hands.sendAndSettle(toKeyboard(hands, send, outcome.dialog), key('escape'));
  await closing(hands, view);
  if (staysInEditor) await hands.sendAndSettle(sendKeys, key('escape'));
  return { shown: await textOf(hands, cell), refusal };
}

/** With the modifier that selects all on this platform. */
function undoKey({ sight }: Hands): Gesture {
  return key(sight.device.platform.editing?.selectAll.replace(/a$/, 'z') ?? 'ctrl+z');
}

/** Undoing also puts back the cell's format, and the cursor. */
async function undo(hands: Hands, send: Send, { cell, view, before }: Place): Promise<string> {
  await hands.sendAndSettle(toKeyboard(hands, send, view.window), undoKey(hands));
  return (await readBack(hands, cell, (now) => now === before)) ?? '';
}

/** While a formula is being written, a click adds the cell to it and leaves the cursor where it was. */
async function refuseUnlessAt(
  { sight, locator, signal }: Hands,
  cell: Control,
  box: Control | undefined,
): Promise<void> {
  const { trees } = sight.device;
  const isThere = async (): Promise<true | undefined> =>
    (box
      ? (await trees.passage(box.key, signal)).text.split(':')[0] === cell.name
      : (await trees.refresh(cell.key))?.states.includes('focused')) || undefined;
  if (await locator.until(CURSOR_TIMEOUT_MS, signal, isThere)) return;
  throw new Failure(
    'script',
    'no-effect',
    `The cursor did not move to the ${nameOf(cell)}, which may be merged with another, or another is being edited.`,
    'Nothing was typed.',
  );
}
