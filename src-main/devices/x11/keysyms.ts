import x11 from 'x11';
import { NAMED_KEYS } from '../../../src-shared/keys';

const UNICODE = 0x1000000;
/** Where X's name for a key is not ours with a capital. */
const KEYSYM_NAMES: Record<string, string> = {
  enter: 'Return',
  backspace: 'BackSpace',
  space: 'space',
  pageup: 'Page_Up',
  pagedown: 'Page_Down',
  printscreen: 'Print',
  capslock: 'Caps_Lock',
};

/** The keysym of each of `NAMED_KEYS`. */
const NAMED = new Map(NAMED_KEYS.map((key) => [key, x11.keySyms[`XK_${keysymName(key)}`]?.code]));
const NAMES = new Map([...NAMED].map(([name, keysym]) => [keysym, name]));

/** Keysyms from before Unicode, such as the Cyrillic ones. The package describes each as "(я) CYRILLIC ...". */
const OLD_CHARACTERS = new Map(
  Object.values(x11.keySyms).flatMap(({ code, description }): [number, string][] => {
    const character = /^\((.)\) [A-Z]/u.exec(description ?? '')?.[1];
    return character && code < 0xfd00 ? [[code, character]] : [];
  }),
);

/** What the keysym types. Dead keys, the keypad and the like give undefined. */
export function characterOf(keysym: number): string | undefined {
  if ((keysym >= 0x20 && keysym < 0x7f) || (keysym >= 0xa0 && keysym <= 0xff)) return String.fromCodePoint(keysym);
  if (keysym >= UNICODE + 0x20 && keysym <= UNICODE + 0x10ffff) return String.fromCodePoint(keysym - UNICODE);
  return OLD_CHARACTERS.get(keysym);
}

/** The key of a `Chord`: a name or a character. */
export function keyOf(keysym: number): string | undefined {
  return NAMES.get(keysym) ?? characterOf(keysym);
}

export function keysymOf(key: string): number {
  const code = key.codePointAt(0) ?? 0;
  return NAMED.get(key) ?? (code <= 0xff ? code : UNICODE + code);
}

/** The name of the keysym of a `Chord`'s key. */
export function keysymName(key: string): string {
  const [first = '', ...rest] = key;
  if (rest.length > 0) return KEYSYM_NAMES[key] ?? first.toUpperCase() + rest.join('');
  return `U${(first.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
