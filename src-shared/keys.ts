import { scriptFailure } from './failure';

export const MODIFIERS = ['ctrl', 'alt', 'shift', 'super'] as const;
export type Modifier = (typeof MODIFIERS)[number];

/** Keys that are not characters. Any other key is one character, in lower case. */
export const NAMED_KEYS: readonly string[] = [
  ...'enter tab escape backspace delete insert space up down left right home end pageup pagedown'.split(' '),
  ...'menu printscreen capslock'.split(' '),
  ...Array.from({ length: 24 }, (_, index) => `f${index + 1}`),
];

/** `key` is missing when only modifiers are pressed, as in `super`. */
export interface Chord {
  modifiers: Modifier[];
  key?: string;
}

const SPELLINGS: Record<string, string> = {
  ctrl: 'control ctl controll controlr cmdorctrl commandorcontrol',
  alt: 'option opt altl altr',
  shift: 'shiftl shiftr',
  super: 'cmd command meta win windows superl superr',
  enter: 'return kpenter',
  escape: 'esc',
  delete: 'del',
  insert: 'ins',
  space: 'spacebar',
  up: 'arrowup uparrow',
  down: 'arrowdown downarrow',
  left: 'arrowleft leftarrow',
  right: 'arrowright rightarrow',
  pageup: 'pgup prior',
  pagedown: 'pgdn next',
  menu: 'contextmenu apps',
  printscreen: 'print prtsc',
  '+': 'plus',
  '-': 'minus',
  '=': 'equal equals',
  ',': 'comma',
  '.': 'period dot',
  '/': 'slash',
  '\\': 'backslash',
  ';': 'semicolon',
  "'": 'apostrophe quote',
  '`': 'grave backquote',
  '[': 'bracketleft',
  ']': 'bracketright',
};
const NAMES = new Map<string, string>([
  ...[...MODIFIERS, ...NAMED_KEYS].map((name): [string, string] => [name, name]),
  ...Object.entries(SPELLINGS).flatMap(([name, all]) => all.split(' ').map((one): [string, string] => [one, name])),
]);

const CHARACTER = /^[^\p{Cc}\p{Cs}]$/u;

function keyNamed(part: string): string | undefined {
  const lower = part.toLowerCase();
  if (!CHARACTER.test(part)) return NAMES.get(lower.replace(/[\s_-]/g, ''));
  // The lower case of İ is two characters.
  return CHARACTER.test(lower) ? lower : part;
}

/** Reads a key or chord as people and models write it: `Return`, `ctrl+shift+T`, `Page_Down`, `ctrl++`. */
export function parseChord(text: string): Chord {
  const parts = text === ' ' ? ['space'] : text.trim().split(/\s*\+(?!$)\s*/);
  const names = parts.map(keyNamed);
  const modifiers = MODIFIERS.filter((modifier) => names.includes(modifier));
  const keys = names.filter((name) => !modifiers.some((modifier) => modifier === name));
  if (keys.length > 1 || keys.includes(undefined)) {
    throw scriptFailure(
      'unknown-key',
      `${JSON.stringify(text)} is not a key or a chord.`,
      'Write one key, after any modifiers: "enter", "ctrl+s", "ctrl+shift+pagedown".',
    );
  }
  // A capital by itself means that letter; in a chord its case is only spelling.
  if (/^\p{Lu}$/u.test(text) && keys[0] !== text) modifiers.push('shift');
  return keys[0] === undefined ? { modifiers } : { modifiers, key: keys[0] };
}

/** The one spelling of a chord, which `parseChord` reads back. */
export function formatChord({ modifiers, key }: Chord): string {
  return [...modifiers, ...(key === undefined ? [] : [key])].join('+');
}
