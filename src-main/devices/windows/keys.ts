import { type Modifier, MODIFIERS } from '../../../src-shared/keys';
import type { Stroke } from '../native/system';
import { user } from './win32';

/** The left key of each, then the right. */
export const MODIFIER_KEYS: Record<Modifier, number[]> = {
  shift: [0xa0, 0xa1],
  ctrl: [0xa2, 0xa3],
  alt: [0xa4, 0xa5],
  super: [0x5b, 0x5c],
};

const NAMED = new Map<string, number>([
  ...Object.entries({ backspace: 0x08, tab: 0x09, enter: 0x0d, capslock: 0x14, escape: 0x1b }),
  ...'space pageup pagedown end home left up right down'.split(' ').map((name, at) => [name, 0x20 + at] as const),
  ...Object.entries({ printscreen: 0x2c, insert: 0x2d, delete: 0x2e, menu: 0x5d }),
  ...Array.from({ length: 24 }, (_, at) => [`f${at + 1}`, 0x70 + at] as const),
  // Shortcuts go by these codes in every layout, Russian and French too.
  ...Array.from('abcdefghijklmnopqrstuvwxyz0123456789', (key) => [key, key.toUpperCase().charCodeAt(0)] as const),
]);
const MAPVK_VK_TO_CHAR = 2;

/** Without the flag, these would be the keys of the number pad. */
export function isExtended(code: number): boolean {
  return (code >= 0x21 && code <= 0x28) || (code >= 0x2c && code <= 0x2e) || (code >= 0x5b && code <= 0x5d);
}

export function strokeOf(key: string): Stroke | undefined {
  const modifier = MODIFIERS.find((one) => one === key);
  const code = modifier ? MODIFIER_KEYS[modifier][0] : NAMED.get(key);
  if (code !== undefined) return { code, holding: [] };
  if (key.length !== 1) return undefined;
  // Each application has a layout of its own.
  const layout = user.GetKeyboardLayout(user.GetWindowThreadProcessId(user.GetForegroundWindow(), null));
  const found = user.VkKeyScanExW(key.charCodeAt(0), layout);
  if (found === -1) return undefined;
  return {
    code: found & 0xff,
    holding: (['shift', 'ctrl', 'alt'] as const).filter((_, bit) => found & (0x100 << bit)),
  };
}

export function keyOf(code: number): string | undefined {
  const character = user.MapVirtualKeyW(code, MAPVK_VK_TO_CHAR) & 0xffff;
  const named = [...NAMED].find(([, one]) => one === code)?.[0];
  return named ?? (character > 0x20 ? String.fromCharCode(character).toLowerCase() : undefined);
}

export function isDown(code: number): boolean {
  return user.GetAsyncKeyState(code) < 0;
}

/** The buttons, and the keys that we know. Those of input methods can count as down for ever. */
export function isAnythingHeld(): boolean {
  return [0x01, 0x02, 0x04, ...Object.values(MODIFIER_KEYS).flat(), ...NAMED.values()].some(isDown);
}
