import { setupFailure } from '../../../src-shared/failure';
import type { Point } from '../../../src-shared/geometry';
import { formatChord, MODIFIERS } from '../../../src-shared/keys';
import { clock } from '../../base/clock';
import type { PersonInput } from '../../ports/device';
import { callback } from '../native/binding';
import { OUR_MARK } from '../native/system';
import { isDown, keyOf, MODIFIER_KEYS } from './keys';
import { bytesAt, kernel, pointOf, user } from './win32';

const [WH_KEYBOARD_LL, WH_MOUSE_LL] = [13, 14];
const LLKHF_UP = 0x80;
/** The scan code of the Ctrl that Windows makes up for AltGr. */
const ALTGR_CTRL = 0x21d;
const BUTTONS_UP = new Set([0x202, 0x205, 0x208, 0x20c]);
const WM_MOUSEMOVE = 0x200;
const REMEMBERED_MOVES = 32;
const FRESH_MS = 2000;

/** Low-level hooks hear a key before any menu or global shortcut takes it. */
export function listen(hear: (input: PersonInput) => void): void {
  const pressedAt = new Map<number, number>();
  // A release on the lock screen is never heard. Our own release of Ctrl, though, must not hide the person's press.
  const isHeld = (code: number): boolean =>
    pressedAt.has(code) && (isDown(code) || clock.now() - (pressedAt.get(code) ?? 0) < FRESH_MS);

  hook(WH_KEYBOARD_LL, (_message, address) => {
    const event = bytesAt(address, 24);
    const code = event.readUInt32LE(0);
    if (event.readUInt32LE(16) === OUR_MARK || event.readUInt32LE(4) === ALTGR_CTRL) return;
    if (event.readUInt32LE(8) & LLKHF_UP) return void pressedAt.delete(code);
    const isRepeat = isHeld(code);
    pressedAt.set(code, clock.now());
    const key = isRepeat ? undefined : keyOf(code);
    const modifiers = MODIFIERS.filter((modifier) => MODIFIER_KEYS[modifier].some(isHeld));
    if (key !== undefined) hear({ kind: 'chord', chord: formatChord({ modifiers, key }) });
  });

  // A virtual machine or a remote session reports our own moves back, without the mark.
  let ours: Point[] = [];
  hook(WH_MOUSE_LL, (message, address) => {
    const event = bytesAt(address, 32);
    const point = pointOf(event);
    const isEcho = message === WM_MOUSEMOVE && ours.some(({ x, y }) => x === point.x && y === point.y);
    if (event.readUInt32LE(24) === OUR_MARK) ours = [point, ...ours.slice(0, REMEMBERED_MOVES)];
    else if (!isEcho && !BUTTONS_UP.has(message)) hear({ kind: 'pointer', point });
  });
}

function hook(kind: number, look: (message: number, address: number) => void): void {
  const procedure = callback('intptr_t', ['int', 'uintptr_t', 'intptr_t'], (code: number, w: number, l: number) => {
    if (code >= 0) look(w, l);
    return user.CallNextHookEx(0, code, w, l);
  });
  if (user.SetWindowsHookExW(kind, procedure, kernel.GetModuleHandleW(null), 0)) return;
  throw setupFailure(
    'no-stop-key',
    `Windows refused a keyboard hook (error ${kernel.GetLastError()}), so OSCAR could not hear its stop key.`,
    'Allow OSCAR in your security software.',
  );
}
