import { type Failure, scriptFailure } from '../../../src-shared/failure';
import { centre, contains, grown, intersect, type Point, type Rect } from '../../../src-shared/geometry';
import type { CheckResult } from '../../../src-shared/plan';
import type { Phrase } from '../../ports/pictures';
import { type Box, fieldsOf, isHighlight, newBoxes } from '../../screen/bare/boxes';
import { Ink, isCaret } from '../../screen/bare/ink';
import { fieldOfLabel, isButton, isOneLine, placesOfCaret } from '../../screen/bare/label-field';
import { CARET_WIDTH, Snapshot } from '../../screen/bare/snapshot';
import { type Control, quote } from '../../screen/control';
import type { VerbContext } from '../context';
import type { Send } from '../step';
import { readBackPixels } from './bare-read-back';
import { clear, lookAfter } from './bare-selection';
import { type Field, giveFocus } from './field';
import { editingKey, key, sendAndSettle, toKeyboard } from './gestures';
import { cannotType } from './read-back';

/** Long enough for a caret to blink. */
const CARET_MS = 1500;
const FOCUS_RING = 3;
const REDRAW_MS = { quiet: 35, most: 400 };

export interface Typing {
  text: string;
  replace: boolean;
  /** The field was given as a point on the screen, and not by words beside it. */
  point?: Point;
}

/** Only pixels tell of this field. */
export function isBare({ view, control }: Field): boolean {
  return view.absent === 'off' || control?.source === 'pixels' || control?.role === 'canvas';
}

/** Types into a field that is in no tree. */
export async function enterBare(context: VerbContext, send: Send, field: Field, typing: Typing): Promise<CheckResult> {
  const { text, replace, point } = typing;
  const { window } = field.view;
  const label = field.aim && !point && field.control?.source === 'pixels' ? field.control : undefined;
  if (!label) await giveFocus(context, send, field);
  const box = label && (await focusLabelled(context, send, field, label, text));
  const sendKeys = toKeyboard(context, send, window);
  const start = await look(context, field);

  const { now: cleared, selection } = replace ? await clear(context, sendKeys, window.id, start) : { now: start };
  // The click may have put the caret amid the text, and the new text is to be added to it.
  if (!replace && label && box && new Ink(start, box).withoutCaret().bounds())
    await sendKeys(editingKey(context, isOneLine(box, label.bounds) ? 'lineEnd' : 'textEnd'));
  const before = !replace && box ? await look(context, field) : cleared;
  if (text !== '') await sendAndSettle(context, sendKeys, { kind: 'type', text, into: 'unknown' });
  else if (replace && !selection) await sendAndSettle(context, sendKeys, key('backspace'));
  await dropSuggestion(context, sendKeys, window.id, before);

  const place: Rect | undefined = box ?? selection ?? (point && { ...point, width: 1, height: 1 });
  const original = selection && start;
  return readBackPixels(context, { text, windowId: window.id, before, isWhole: replace, place, original });
}

async function look({ sight }: VerbContext, { view }: Field): Promise<Snapshot> {
  const snapshot = await Snapshot.of(sight, view.window.id);
  if (snapshot) return snapshot;
  throw scriptFailure('wrong-window', 'The window closed before the keys could be sent.');
}

/** Clicks the label's field, and makes sure that it took the keyboard: or else the text would go to the one that had it. */
async function focusLabelled(
  context: VerbContext,
  send: Send,
  field: Field,
  label: Control,
  text: string,
): Promise<Box | undefined> {
  const { settle } = context;
  const phrases = field.view.controls
    .filter(({ source, popup }) => source === 'pixels' && !popup)
    .map(({ name, bounds }): Phrase => ({ text: name, bounds }));
  const noField = (): Failure =>
    cannotType(
      `No field that takes text belongs to ${quote(label.name)}.`,
      'Name its own label, or give its point as `into`.',
    );

  let aimed: { before: Snapshot; box?: Box } | undefined;
  const aim = async (): Promise<{ point: Point }> => {
    // The window may just have been raised.
    await settle(REDRAW_MS.quiet, REDRAW_MS.most);
    const before = await look(context, field);
    const box = fieldOfLabel(before, label.bounds, phrases);
    const isPressable = (one: Box): boolean =>
      contains(one, centre(label.bounds)) && isOneLine(one, label.bounds) && isButton(before, one);
    if (!box && fieldsOf(before).some(isPressable)) throw noField();
    if (box && text.includes('\n') && box.height < 2 * label.bounds.height + 8)
      throw cannotType(
        `The field ${quote(label.name)} has one line, and the text has a newline.`,
        "To submit, call press('enter').",
      );
    aimed = { before, box };
    // A field without a box may still take the keyboard from a click on its label or its text.
    return { point: centre(box ?? label.bounds) };
  };
  await giveFocus(context, send, { ...field, aim });
  if (!aimed) throw noField();

  const { before, box } = aimed;
  const places = box ? [] : placesOfCaret(before, label.bounds, phrases);
  let last = before;
  const hasKeyboard = await context.until(CARET_MS, async () => {
    const [earlier, now] = [last, (last = await look(context, field))];
    if (box) return now.changeSince(before, grown(box, FOCUS_RING)) ?? new Ink(now, box).findCaret();
    return places.map((place) => now.changeSince(earlier, place)).find(isCaret);
  });
  if (hasKeyboard) return box;
  if (!box) throw noField();
  throw cannotType(`The field ${quote(label.name)} would not take the keyboard.`, 'It may be disabled or read-only.');
}

/** Address bars and file dialogs add a selected suggestion to what was typed. */
async function dropSuggestion(context: VerbContext, sendKeys: Send, windowId: string, before: Snapshot): Promise<void> {
  const now = await Snapshot.of(context.sight, windowId);
  if (!now) return;
  // It follows the typed text at once.
  const isSuggestion = (box: Box): boolean => {
    const ahead = intersect({ ...box, x: box.x - CARET_WIDTH, width: CARET_WIDTH }, now.rect);
    if (!ahead || !isHighlight(now, box) || !now.changeSince(before, { ...ahead, x: ahead.x - CARET_WIDTH }))
      return false;
    return new Ink(now, { ...ahead, fill: now.at(box.x + 2, box.y - 1) }).bounds() !== undefined;
  };
  if (newBoxes(now, before).some(isSuggestion)) await lookAfter(context, sendKeys, [key('delete')], windowId, now);
}
