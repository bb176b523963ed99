import { Failure } from '../../../src-shared/failure';
import type { Chord } from '../../../src-shared/keys';
import { MAX_KEYED, REWRITERS } from '../gestures';
import { US_KEYS } from '../x11/keymap';
import { keysymOf } from '../x11/keysyms';
import { keyName } from './accelerators';
import { type Held, MODIFIER_KEYS } from './injector';
import { KEYCODE_OFFSET, type Layout, layoutOf, type Stroke } from './layout';
import type { Hands } from './shell';

const CAPS_LOCK = 2;

/** Keys to press together, and every name by which a hotkey could know the last of them. */
export interface Strike {
  keys: Held[];
  names: string[];
}

export function strikeOf({ modifiers, key }: Chord, hands: Hands): Strike {
  const held = modifiers.map((modifier) => MODIFIER_KEYS[modifier]);
  if (key === undefined) return { keys: held, names: [] };
  const layout = layoutOf(hands.layout);
  if (Array.from(key).length > 1) {
    if (!layout.has(key) && layout.size > 0) missing(key);
    return { keys: [...held, ['KeyboardKeysym', keysymOf(key)]], names: [keyName(key)] };
  }
  const isShortcut = modifiers.some((modifier) => modifier !== 'shift');
  // Under a layout without Latin letters, applications know a shortcut by where its key is on a US keyboard.
  const usKey = isShortcut && US_KEYS.get(key);
  const stroke = layout.get(key) ?? (usKey ? { code: usKey, level: 0 } : missing(key));
  const strike = characterStrike(layout, stroke);
  const keys = new Set([...held, ...strike.keys.slice(0, -1)]);
  // Shift undoes Caps Lock.
  const isFlipped = !isShortcut && hands.mask & CAPS_LOCK && key.toUpperCase() !== key;
  if (isFlipped && !keys.delete(MODIFIER_KEYS.shift)) keys.add(MODIFIER_KEYS.shift);
  return { keys: [...keys, ...strike.keys.slice(-1)], names: strike.names };
}

/** The keys that type exactly this text. Undefined when it has to be pasted. */
export function strikesOf(text: string, hands: Hands, wmClass: string): Strike[] | undefined {
  if (text.length > MAX_KEYED || hands.hasIme || hands.mask & CAPS_LOCK || REWRITERS.test(wmClass)) return undefined;
  const layout = layoutOf(hands.layout);
  const strokes = Array.from(text, (character) => layout.get(character === ' ' ? 'space' : character));
  // The person may have given AltGr another job.
  const isPlain = (stroke: Stroke | undefined): stroke is Stroke => stroke !== undefined && stroke.level < 2;
  return strokes.every(isPlain) ? strokes.map((stroke) => characterStrike(layout, stroke)) : undefined;
}

function characterStrike(layout: Layout, { code, level }: Stroke): Strike {
  const modifiers = [...(level & 1 ? [MODIFIER_KEYS.shift] : []), ...(level & 2 ? [MODIFIER_KEYS.altgr] : [])];
  const here = [...layout].filter(([, stroke]) => stroke.code === code).map(([key]) => key);
  const onUs = [...US_KEYS].filter(([, usCode]) => usCode === code).map(([key]) => key);
  return {
    keys: [...modifiers, ['KeyboardKeycode', code - KEYCODE_OFFSET]],
    names: [...new Set([...here, ...onUs])].map(keyName),
  };
}

function missing(key: string): never {
  const message = `The keyboard layout has no "${key}" key.`;
  throw new Failure('script', 'no-such-key', message, 'Type it as text, or use a menu.');
}
