import type { Chord } from '../../../src-shared/keys';
import { noSuchKey } from '../failures';
import { isShortcut, MAX_KEYED } from '../gestures';
import { quirksBy } from '../quirks/linux';
import { CAPS_LOCK, US_KEYS } from '../x11/keymap';
import { keysymName, keysymOf } from '../x11/keysyms';
import { type Held, MODIFIER_KEYS } from './injector';
import { KEYCODE_OFFSET, type Layout, layoutOf, type Stroke } from './layout';
import type { InputState } from './shell';

/** Keys to press together, and every name by which a hotkey could know the last of them. */
export interface Strike {
  keys: Held[];
  names: string[];
}

export function strikeOf(chord: Chord, state: InputState): Strike {
  const { key } = chord;
  const held = chord.modifiers.map((modifier) => MODIFIER_KEYS[modifier]);
  if (key === undefined) return { keys: held, names: [] };
  const layout = layoutOf(state.layout);
  if (Array.from(key).length > 1) {
    if (!layout.has(key) && layout.size > 0) noSuchKey(key);
    return { keys: [...held, ['KeyboardKeysym', keysymOf(key)]], names: [keysymName(key)] };
  }
  // Under a layout without Latin letters, applications know a shortcut by where its key is on a US keyboard.
  const usKey = isShortcut(chord) && US_KEYS.get(key);
  const stroke = layout.get(key) ?? (usKey ? { code: usKey, level: 0 } : noSuchKey(key));
  const strike = characterStrike(layout, stroke);
  const keys = new Set([...held, ...strike.keys.slice(0, -1)]);
  // Shift undoes Caps Lock.
  const isFlipped = !isShortcut(chord) && state.mask & CAPS_LOCK && key.toUpperCase() !== key;
  if (isFlipped && !keys.delete(MODIFIER_KEYS.shift)) keys.add(MODIFIER_KEYS.shift);
  return { keys: [...keys, ...strike.keys.slice(-1)], names: strike.names };
}

/** The keys that type exactly this text. Undefined when it has to be pasted. */
export function strikesOf(text: string, state: InputState, wmClass: string): Strike[] | undefined {
  if (text.length > MAX_KEYED || state.hasIme || state.mask & CAPS_LOCK) return undefined;
  if (quirksBy('wmClass', wmClass).rewritesTyping) return undefined;
  const layout = layoutOf(state.layout);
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
    names: [...new Set([...here, ...onUs])].map(keysymName),
  };
}
