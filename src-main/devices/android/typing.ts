import { scriptFailure } from '../../../src-shared/failure';
import { checkText } from '../gestures';
import { ADB_KEYBOARD, commitScript } from '../quirks/adb-keyboard';
import type { Phone } from './phone';
import { command } from './shell';

/** A piece that has been sent cannot be called back, so a stop waits for one at most. */
const KEYS_AT_ONCE = 24;
const COMMITTED_AT_ONCE = 4000;
/** A newline or a tab would go as Enter or Tab, which may send a message or move the focus. */
const NOT_A_KEY = /[^\x20-\x7e]/u;

/** `input text` turns `%s` into a space and has no escape for it, so the two go separately. */
export function keyPieces(text: string): string[] {
  return text.split(/(?<=%)(?=s)/).flatMap((part) => part.match(new RegExp(`.{1,${KEYS_AT_ONCE}}`, 'g')) ?? []);
}

/** The scripts that type exactly this text, or a refusal. */
export async function typingScripts(phone: Phone, text: string): Promise<string[]> {
  checkText(text);
  const odd = NOT_A_KEY.exec(text)?.[0];
  if (odd === undefined) return keyPieces(text).map((piece) => command('input', 'text', piece));
  if (await hasAdbKeyboard(phone))
    return (text.match(new RegExp(`.{1,${COMMITTED_AT_ONCE}}`, 'gsu')) ?? []).map(commitScript);
  const instead = odd === '\n' ? " Or type line by line, with press('enter') where that will not send the text." : '';
  throw scriptFailure(
    'cannot-type',
    `Android lets adb type only plain ASCII, and the text holds ${JSON.stringify(odd)}.`,
    `Nothing was typed. With the ADB Keyboard app on the phone, any text can be typed.${instead}`,
  );
}

export async function hasAdbKeyboard({ shell }: Phone): Promise<boolean> {
  return (await shell.run('ime list -a -s')).split('\n').includes(ADB_KEYBOARD);
}
