import { Failure } from '../../../src-shared/failure';
import type { Chord, Modifier } from '../../../src-shared/keys';
import type { Gesture } from '../../ports/device';
import { MAX_KEYED, REWRITERS } from '../gestures';
import { abortable } from '../waiting';
import { isChromium } from './chromium';
import type { Clipboard } from './clipboard';
import type { Connection } from './connection';
import type { Inject } from './injector';
import { CAPS_LOCK, type Keymap, type Stroke, US_KEYS } from './keymap';
import { keysymOf } from './keysyms';
import { caughtUp } from './ping';
import { text } from './queries';
import { holding, type Step } from './steps';

export interface Keyboard {
  x: Connection;
  clipboard: Clipboard;
  /** Waits until keys may be sent, and tells where they will go: the focused window and its ancestors. */
  ready(): Promise<{ keymap: Keymap; focus: number[] }>;
  inject: Inject;
  signal: AbortSignal;
}

export function modifierKeys(keymap: Keymap, modifiers: readonly Modifier[]): number[] {
  return modifiers.map((modifier) => keymap.modifierKey(modifier) ?? missing(modifier));
}

export async function press(keyboard: Keyboard, chord: Chord): Promise<void> {
  const { keymap, focus } = await keyboard.ready();
  const { key } = chord;
  const modifiers = modifierKeys(keymap, chord.modifiers);
  if (key === undefined) return keyboard.inject(holding('key', modifiers));
  const stroke = keymap.stroke(key);
  if (stroke && key === 'capslock') return keyboard.inject(holding('key', [...modifiers, stroke.keycode]));
  if (stroke) return keyboard.inject(strike(keymap, [stroke], modifiers));

  // No layout has it, as with ctrl+s under Russian alone.
  const on = (keycode: number): Step[] =>
    strike(keymap, [{ keycode, holding: [], group: keymap.locks.lockedGroup }], modifiers);
  if (await isChromium(keyboard.x, focus[0])) {
    // It does not notice a new binding, but knows a shortcut by where its key is on a US keyboard.
    const isShortcut = chord.modifiers.some((modifier) => modifier !== 'shift');
    return keyboard.inject(on((isShortcut && US_KEYS.get(key)) || missing(key)));
  }
  // The binding is undone with the gesture's other leftovers.
  const code = keymap.spareKey() ?? missing(key);
  await keyboard.inject([{ kind: 'bind', code, keysym: keysymOf(key) }, ...on(code)]);
  // An application looks a key up only when it gets round to it.
  await abortable(caughtUp(keyboard.x, focus), keyboard.signal);
}

export async function type(keyboard: Keyboard, gesture: Extract<Gesture, { kind: 'type' }>): Promise<void> {
  const { x, clipboard, inject, signal } = keyboard;
  if (gesture.text === '') return;
  const { keymap, focus } = await keyboard.ready();
  if (gesture.text.length <= MAX_KEYED) {
    const strokes = Array.from(gesture.text, (character) => keymap.stroke(character === ' ' ? 'space' : character));
    const classes = await Promise.all(focus.map((window) => text(x, window, 'WM_CLASS')));
    const isExact = strokes.every((stroke) => stroke !== undefined);
    if (isExact && !REWRITERS.test(classes.join())) return inject(strike(keymap, strokes));
  }

  // Terminals paste with Shift+Insert, some from one selection and some from the other.
  const isTerminal = gesture.into === 'terminal';
  const loan = { text: gesture.text, focus, withPrimary: isTerminal };
  await clipboard.lend(loan, signal, async () => {
    // Saving the clipboard can take a while.
    const now = await keyboard.ready();
    if (now.focus.at(-1) !== focus.at(-1)) {
      const message = 'Another window took the keyboard, so nothing was typed.';
      throw new Failure('script', 'focus-lost', message, 'Focus the field and type again.');
    }
    const letter = isTerminal ? undefined : now.keymap.stroke('v');
    const stroke = letter ?? now.keymap.stroke('insert') ?? missing('insert');
    return () => inject(strike(now.keymap, [stroke], modifierKeys(now.keymap, [letter ? 'ctrl' : 'shift'])));
  });
}

/** Caps Lock is off and the layout is the stroke's own while the keys are pressed. Then both are as they were. */
function strike({ locks }: Keymap, strokes: Stroke[], modifiers: number[] = []): Step[] {
  const mask = locks.lockedMods & CAPS_LOCK;
  const steps = strokes.flatMap(({ keycode, holding: held, group }, index): Step[] => [
    ...(group === strokes[index - 1]?.group ? [] : [{ kind: 'lock', mask, mods: 0, group } as const]),
    ...holding('key', [...new Set([...modifiers, ...held]), keycode]),
  ]);
  return [...steps, { kind: 'lock', mask, mods: mask, group: locks.lockedGroup }];
}

function missing(key: string): never {
  throw new Failure(
    'script',
    'no-such-key',
    `The keyboard layout has no "${key}" key.`,
    'Type it as text, or use a menu.',
  );
}
