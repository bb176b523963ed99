import { scriptFailure } from '../../../src-shared/failure';
import { type Chord, formatChord } from '../../../src-shared/keys';
import { command } from './shell';

/** From Android 13, `input` can hold a modifier down. */
export const CHORDS_FROM = 33;
export const BUTTONS = ['back', 'home', 'recents'] as const;

/** What a desktop's keys come to on a phone. */
const WHOLE: Record<string, string> = {
  back: 'BACK',
  escape: 'BACK',
  home: 'HOME',
  super: 'HOME',
  recents: 'APP_SWITCH',
  'alt+tab': 'APP_SWITCH',
};
const MODIFIERS = { ctrl: 'CTRL_LEFT', alt: 'ALT_LEFT', shift: 'SHIFT_LEFT', super: 'META_LEFT' };
const KEYS: Record<string, string> = {
  backspace: 'DEL',
  delete: 'FORWARD_DEL',
  up: 'DPAD_UP',
  down: 'DPAD_DOWN',
  left: 'DPAD_LEFT',
  right: 'DPAD_RIGHT',
  home: 'MOVE_HOME',
  end: 'MOVE_END',
  pageup: 'PAGE_UP',
  pagedown: 'PAGE_DOWN',
};
const SAME_NAME = /^([a-z\d]|enter|tab|space|insert|menu|f[1-9]|f1[0-2])$/;

export function keyScript(chord: Chord, level: number): string {
  const { modifiers, key = '' } = chord;
  const written = formatChord(chord);
  const whole = WHOLE[written] ?? (written === 'ctrl+end' && level < CHORDS_FROM ? KEYS.end : undefined);
  if (whole) return `input keyevent KEYCODE_${whole}`;
  if (/^([!-~]|shift\+[a-z])$/.test(written))
    return command('input', 'text', modifiers.length > 0 ? key.toUpperCase() : key);
  const code = KEYS[key] ?? (SAME_NAME.test(key) ? key.toUpperCase() : undefined);
  if (!code) throw scriptFailure('unknown-key', `A phone has no key "${written}".`, 'For text, use type().');
  if (modifiers.length === 0) return `input keyevent KEYCODE_${code}`;
  if (level < CHORDS_FROM) {
    const message = `Before Android 13, adb cannot press a chord such as "${written}".`;
    throw scriptFailure('unknown-key', message, 'Use what the screen offers, such as a long press.');
  }
  const codes = [...modifiers.map((modifier) => MODIFIERS[modifier]), code];
  return `input keycombination ${codes.map((one) => `KEYCODE_${one}`).join(' ')}`;
}

/** Empties a field of this length, wherever its caret is. */
export function erasingScripts(length: number): string[] {
  const atOnce = 20;
  return Array.from({ length: Math.ceil(length / atOnce) }, (_, index) => {
    const count = Math.min(atOnce, length - index * atOnce);
    return `input keyevent${' KEYCODE_DEL KEYCODE_FORWARD_DEL'.repeat(count)}`;
  });
}
