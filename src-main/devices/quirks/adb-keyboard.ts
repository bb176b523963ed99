import { command } from '../android/shell';

const PACKAGE = 'com.android.adbkeyboard';
export const ADB_KEYBOARD = `${PACKAGE}/.AdbIME`;
/** Nothing tells when the keyboard has begun to listen, or when the application has taken its text. */
const SECONDS = { toListen: 1, toTake: 0.2 };

/** Types any text. The phone puts the user's keyboard back by itself, so that also happens when the cable is pulled. */
export function commitScript(piece: string): string {
  const text = Buffer.from(piece).toString('base64');
  const broadcast = command('am', 'broadcast', '-p', PACKAGE, '-a', 'ADB_INPUT_B64', '--es', 'msg', text);
  return [
    'old=$(settings get secure default_input_method)',
    `on=$(ime list -s | grep -F ${ADB_KEYBOARD})`,
    `trap 'trap "" HUP; { ime set "$old"; [ -n "$on" ] || ime disable ${ADB_KEYBOARD}; } >/dev/null 2>&1' EXIT`,
    "trap 'exit 1' HUP PIPE TERM",
    `ime enable ${ADB_KEYBOARD} >/dev/null`,
    `ime set ${ADB_KEYBOARD} && sleep ${SECONDS.toListen} && ${broadcast} && sleep ${SECONDS.toTake}`,
  ].join('\n');
}
