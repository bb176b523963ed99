import x11 from 'x11';

const UNICODE = 0x1000000;
const F1 = 0xffbe;

/** The keysym of each of `NAMED_KEYS`. */
const NAMED = new Map<string, number>([
  ...Object.entries({
    enter: 0xff0d,
    tab: 0xff09,
    escape: 0xff1b,
    backspace: 0xff08,
    delete: 0xffff,
    insert: 0xff63,
    space: 0x20,
    up: 0xff52,
    down: 0xff54,
    left: 0xff51,
    right: 0xff53,
    home: 0xff50,
    end: 0xff57,
    pageup: 0xff55,
    pagedown: 0xff56,
    menu: 0xff67,
    printscreen: 0xff61,
    capslock: 0xffe5,
  }),
  ...Array.from({ length: 24 }, (_, index): [string, number] => [`f${index + 1}`, F1 + index]),
]);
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
