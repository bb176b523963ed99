import type { Chord } from '../../../src-shared/keys';

const MODIFIER_NAMES = { ctrl: '<Control>', alt: '<Alt>', shift: '<Shift>', super: '<Super>' };
const KEY_NAMES: Record<string, string> = {
  enter: 'Return',
  backspace: 'BackSpace',
  space: 'space',
  pageup: 'Page_Up',
  pagedown: 'Page_Down',
  printscreen: 'Print',
  capslock: 'Caps_Lock',
};

/** The name of the keysym of a `Chord`'s key. */
export function keyName(key: string): string {
  const [first = '', ...rest] = key;
  if (rest.length > 0) return KEY_NAMES[key] ?? first.toUpperCase() + rest.join('');
  return `U${(first.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** A chord as GNOME Shell spells it. */
export function acceleratorOf({ modifiers, key = '' }: Chord): string {
  return modifiers.map((modifier) => MODIFIER_NAMES[modifier]).join('') + keyName(key);
}
