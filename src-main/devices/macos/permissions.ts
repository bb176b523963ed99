import { deviceFailure, type Diagnosis } from '../../../src-shared/failure';
import { failed, ok } from '../findings';
import { isTrusted } from './accessibility';
import { fieldOf, numberOf, owning } from './foundation';
import { isSecureInputOn } from './keys';
import { cg } from './quartz';

const TERMINALS: Record<string, string> = {
  Apple_Terminal: 'Terminal',
  'iTerm.app': 'iTerm',
  vscode: 'Visual Studio Code',
  WarpTerminal: 'Warp',
  ghostty: 'Ghostty',
};

function isLocked(): boolean {
  const isAway = (session: bigint): boolean =>
    numberOf(fieldOf(session, 'CGSSessionScreenIsLocked')) !== 0 ||
    numberOf(fieldOf(session, 'kCGSSessionOnConsoleKey')) === 0;
  // A login over SSH has no session.
  return owning(cg.CGSessionCopyCurrentDictionary(), isAway) ?? true;
}

const LOCKED = {
  detail: 'The Mac is locked, or this is not a login at its screen.',
  remedy: 'Unlock it, and start OSCAR from its desktop.',
};

export function checkUnlocked(): void {
  if (isLocked()) throw deviceFailure('screen-locked', LOCKED.detail, LOCKED.remedy);
}

/** Asking shows macOS's own prompt the first time, and puts the application into the list that the remedy names. */
export function diagnose(mayAsk: boolean, terminal: string | undefined): Diagnosis[] {
  if (isLocked()) return [{ name: 'Desktop', status: 'failed', ...LOCKED }];
  // macOS holds the application that started a process responsible for it.
  const holder = terminal ? `${TERMINALS[terminal] ?? terminal}, which started OSCAR` : 'OSCAR, or whatever started it';
  const permission = (name: string, pane: string, use: string, isGiven: boolean): Diagnosis => {
    if (isGiven) return { name, ...ok(`OSCAR may ${use}.`) };
    const remedy =
      `In System Settings > Privacy & Security > ${name}, switch on ${holder}; then quit that and start it again. ` +
      `This opens the list: open "x-apple.systempreferences:com.apple.preference.security?${pane}"`;
    return { name, ...failed(`Without the ${name} permission, OSCAR cannot ${use}.`, remedy) };
  };
  const mayRecord = cg.CGPreflightScreenCaptureAccess() || (mayAsk && cg.CGRequestScreenCaptureAccess());
  const found: Diagnosis[] = [
    { name: 'Desktop', status: 'ok', detail: 'macOS. Support for it is experimental.' },
    permission('Accessibility', 'Privacy_Accessibility', 'read controls, click and type', isTrusted(mayAsk)),
    permission('Screen Recording', 'Privacy_ScreenCapture', 'see the screen and the titles of windows', mayRecord),
  ];
  if (!isSecureInputOn()) return found;
  const detail = 'An application has secure keyboard entry on, which hides the stop key from OSCAR.';
  const remedy = "Leave the password field, or switch off Secure Keyboard Entry in the terminal's menu.";
  return [...found, { name: 'Secure input', status: 'warning', detail, remedy }];
}
