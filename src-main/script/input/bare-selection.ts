import { type Rect, sameRect } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import type { Gesture } from '../../ports/device';
import { type Box, boxesOf, newBoxes } from '../../screen/bare/boxes';
import { Snapshot } from '../../screen/bare/snapshot';
import type { VerbContext } from '../context';
import type { Send } from '../step';
import { editingKey, key } from './gestures';

/** An empty field shows no reaction, so this wait is often in vain. */
const REACTION_MS = 200;
const QUIET_MS = 35;
/** A change that is taller is not that of one line of text. */
const LINE_HEIGHT = 80;
/** A window with more boxes than this may be a grid. */
const GRID_BOXES = 30;

interface Cleared {
  /** The window as it now is. */
  now: Snapshot;
  /** Where the old text was, if it was seen to be selected. */
  selection?: Rect;
}

/** Sends keys, and looks at the window once it has rested. Gives `last` again if the window has gone. */
export async function lookAfter(
  { sight, settle, changeSince }: VerbContext,
  sendKeys: Send,
  gestures: Gesture[],
  windowId: string,
  last: Snapshot,
): Promise<Snapshot> {
  const began = clock.now();
  for (const gesture of gestures) await sendKeys(gesture);
  await changeSince(began, REACTION_MS);
  await settle(QUIET_MS, REACTION_MS);
  return (await Snapshot.of(sight, windowId)) ?? last;
}

/**
 * Removes all the text of the field that has the keyboard, or at least leaves it selected. No key does that everywhere, so
 * the pixels have to show whether one did: in Tk and Motif, ctrl+a goes to the start of the line.
 */
export async function clear(context: VerbContext, sendKeys: Send, windowId: string, start: Snapshot): Promise<Cleared> {
  let now = start;
  const press = async (...gestures: Gesture[]): Promise<Box[]> => {
    const before = now;
    now = await lookAfter(context, sendKeys, gestures, windowId, before);
    return newBoxes(now, before);
  };
  let selected = await press(editingKey(context, 'selectAll'));
  // In a grid it selects every cell. Typing then replaces one of them, but any other key would move or wipe them all.
  const isCell = (box: Box): boolean => boxesOf(start).some((old) => sameRect(old, box));
  const isLarge = (now.changeSince(start)?.height ?? 0) > LINE_HEIGHT && newBoxes(start, now).length === 0;
  if (selected.filter(isCell).length > 1 || (selected.length === 0 && isLarge && boxesOf(start).length > GRID_BOXES))
    return { now };
  if (selected.length === 0 && !context.sight.device.platform.editing) {
    await press(key('ctrl+home'));
    selected = await press(key('ctrl+shift+end'));
  }
  const [selection] = selected;
  // Tk pastes beside a selection, and not in its place.
  if (selection) await press(key('backspace'));
  return { now, selection };
}
