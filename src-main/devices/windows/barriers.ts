import { deviceFailure, type Failure, scriptFailure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import { betweenMonitors, ownWindowInTheWay } from '../failures';
import type { OwnHandles } from '../native/system';
import { isElevated, pidOf, programOf } from './processes';
import { packed, textFrom, user } from './win32';
import { appOf, windowAt } from './windows';

const [DESKTOP_READOBJECTS, UOI_NAME] = [1, 2];
/** The picture that is shown before the password is asked for lies on the user's own desktop. */
const LOCK_SCREENS = /^(LockApp|LogonUI)$/i;

/** The lock screen and the prompts of User Account Control are on a desktop that no application may open. */
export function checkUnlocked(): void {
  const desktop = user.OpenInputDesktop(0, 0, DESKTOP_READOBJECTS);
  const name = desktop
    ? textFrom((text, size) => user.GetUserObjectInformationW(desktop, UOI_NAME, text, size, null))
    : '';
  if (desktop) user.CloseDesktop(desktop);
  const isSecure = !desktop || /^(Winlogon|Screen-saver)$/i.test(name);
  if (isSecure || LOCK_SCREENS.test(programOf(pidOf(user.GetForegroundWindow())))) throw locked();
}

export function locked(): Failure {
  return deviceFailure(
    'screen-locked',
    'Windows is locked, or is showing a security prompt, so OSCAR can neither see nor use the screen.',
    'Unlock it or answer the prompt yourself, then start again. A remote session must stay connected and not minimised.',
  );
}

/** Windows drops input to such a window without saying so. */
export function isAboveUs(pid: number): boolean {
  return pid !== 0 && !isElevated(process.pid) && isElevated(pid);
}

export function recipient(point: Point | undefined, own: OwnHandles): string {
  checkUnlocked();
  if (point && !user.MonitorFromPoint(packed(point), 0)) throw betweenMonitors(point);
  const window = point ? windowAt(point) : user.GetForegroundWindow();
  if (own.includes(window)) throw ownWindowInTheWay(point);
  if (!window) return '';
  const app = appOf(window);
  // While one is in front, Windows drops the pointer's input as well, and hides the stop key from us.
  const above = [window, user.GetForegroundWindow()].find((one) => one && isAboveUs(pidOf(one)));
  if (!above) return app;
  throw scriptFailure(
    'elevated-window',
    `${appOf(above)} runs as administrator, and Windows lets no ordinary program click or type while it is in use.`,
    'Ask the user to do this step, or to close it and start it without "Run as administrator".',
  );
}
