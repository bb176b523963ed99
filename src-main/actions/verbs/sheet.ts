import { Failure } from '../../../src-shared/failure';
import { centre } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import { type Control, nameOf, quote, type WindowView } from '../../grounding/control';
import type { Hands, Send } from '../hands';
import { compared, enter, type Field, readBack } from './field';
import { key, leftClick, toKeyboard } from './gestures';
import { isExactly, isSameNumber } from './read-back';

const PLACE = /^[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?$/;
const FORMULA_ERROR = /^(#[A-Z/0]+[!?]?|Err:\d+)$/;
const CURSOR_TIMEOUT_MS = 3000;
const NAME_BOX_KEYS = 'ctrl+shift+f5';

/** The field that tells where the cursor is, and moves it to any cell that is typed there. LibreOffice 25 hides it. */
function nameBoxOf(view: WindowView): Control | undefined {
  return view.controls.find(({ role, value, visible }) => role === 'textbox' && visible && PLACE.test(value ?? ''));
}

export async function goToCell(hands: Hands, send: Send, cell: Control, view: WindowView): Promise<CheckResult> {
  const { sight, locator, signal } = hands;
  const sendKeys = toKeyboard(hands, send);
  const box = nameBoxOf(view);
  if (box?.visible) {
    const reached = { point: centre(box.visible), control: box };
    const typed = await enter(
      hands,
      send,
      cell.name,
      { view, control: box, aim: () => Promise.resolve(reached) },
      true,
    );
    if (typed.status !== 'passed') return typed;
  } else {
    await hands.sendAndSettle(sendKeys, key(NAME_BOX_KEYS));
    // Were the keyboard still on the sheet, the name would be written into a cell.
    const hasLeft = async (): Promise<true | undefined> =>
      (await sight.device.trees.refresh(cell.parent?.key ?? ''))?.states.includes('focused') === false || undefined;
    if (!(await locator.until(CURSOR_TIMEOUT_MS, signal, hasLeft))) {
      throw new Failure(
        'script',
        'no-effect',
        `The way to the ${nameOf(cell)} is the Name Box, which would not take the keyboard.`,
        'Switch the formula bar on, or scroll there.',
      );
    }
    await sendKeys(key('ctrl+a'));
    await sendKeys({ kind: 'type', text: cell.name, into: 'field' });
  }
  return hands.sendAndSettle(sendKeys, key('enter'));
}

export async function enterCell(
  hands: Hands,
  send: Send,
  text: string,
  { control: cell, view, aim }: Field & { control: Control },
): Promise<CheckResult> {
  const sendKeys = toKeyboard(hands, send);
  if (aim) await hands.sendAndSettle(send, leftClick((await aim(send)).point));
  await refuseUnlessAt(hands, cell, nameBoxOf(view));
  if (text === '') await sendKeys(key('delete'));
  else {
    // In the cell's editor a paste is plain text, and asks nothing.
    for (const gesture of [key('f2'), key('ctrl+a')]) await sendKeys(gesture);
    await sendKeys({ kind: 'type', text, into: 'field' });
    // Delete removes a suggestion from the column's other cells, and selected text is not corrected on Enter.
    for (const chord of ['delete', 'ctrl+a', 'enter']) await sendKeys(key(chord));
  }
  const question = (await hands.sight.stack()).find(({ modal, owner }) => modal && owner === view.window.id);
  const expected = `The ${nameOf(cell)} takes ${quote(hands.sight.redactor.text(text))}.`;
  if (question)
    return {
      status: 'failed',
      expected,
      observed: await hands.locator.explainer.dialog(question, hands.signal),
      method: 'tree',
    };

  if (text.startsWith('=')) {
    const shown = (await readBack(hands, cell, () => true)) ?? '';
    // Calc gives no text for an error.
    const observed = shown ? `It shows ${quote(hands.sight.redactor.text(shown))}.` : 'It shows nothing, or an error.';
    return { status: FORMULA_ERROR.test(shown) ? 'failed' : 'unknown', expected, observed, method: 'tree' };
  }
  // An apostrophe in front keeps a number as text, and is not shown.
  const isRight = (now: string): boolean =>
    isExactly(text, now) || isExactly(text.replace(/^'/, ''), now) || isSameNumber(text, now);
  const after = (await readBack(hands, cell, isRight)) ?? '';
  const result = compared(hands, cell, text, after, isRight(after), true);
  return isRight(after) || !/\d/.test(text)
    ? result
    : { ...result, observed: `${result.observed} To keep it as it is written, put an apostrophe in front.` };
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
      ? (await trees.text(box.key, signal)).split(':')[0] === cell.name
      : (await trees.refresh(cell.key))?.states.includes('focused')) || undefined;
  if (await locator.until(CURSOR_TIMEOUT_MS, signal, isThere)) return;
  throw new Failure(
    'script',
    'no-effect',
    `The cursor did not move to the ${nameOf(cell)}, which may be merged with another, or another is being edited.`,
    'Nothing was typed.',
  );
}
