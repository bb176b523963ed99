import { scriptFailure } from '../../../src-shared/failure';
import { contains, type Point } from '../../../src-shared/geometry';
import type { Gesture } from '../../ports/device';
import { ownWindowFocused } from '../failures';
import { isPointing, pointsOf } from '../gestures';
import { isPortalWindow, type PortalSession } from './portal';
import type { Scene, ShellWindow } from './shell';
import { windowsOf } from './windows';

/** The windows that would get the gesture. */
export function recipientsOf(gesture: Gesture, { windows }: Scene): ShellWindow[] {
  const under = (point: Point): ShellWindow | undefined =>
    windows.find(({ isOwn, isShown, frame }) => isShown && !isOwn && contains(frame, point));
  if (!isPointing(gesture)) return windows.filter(({ hasFocus }) => hasFocus);
  return pointsOf(gesture).flatMap((point) => under(point) ?? []);
}

/** The id of the window that keys would go to. */
export function holderOf(scene: Scene): string | undefined {
  return windowsOf(scene).find(({ state }) => state === 'focused')?.id;
}

/** Refuses a gesture that would reach OSCAR itself, or a question that GNOME is asking the person. */
export async function checkRecipients(gesture: Gesture, scene: Scene, portal: PortalSession): Promise<void> {
  const recipients = recipientsOf(gesture, scene);
  if (!scene.modal && recipients.some(({ isOwn }) => isOwn)) throw ownWindowFocused();
  // The same process shows file dialogs, and titles depend on the language. Keys could switch to its window.
  const reached = isPointing(gesture) ? recipients : scene.windows;
  const isAsking = reached.some(isPortalWindow) && (await portal.mayBeAsking());
  if (scene.modal?.kind !== 'dialog' && !isAsking) return;
  throw scriptFailure(
    'persons-dialog',
    'GNOME is asking for a permission or a confirmation, which only the user may answer, so nothing was sent.',
    'Ask the user to answer it.',
  );
}
