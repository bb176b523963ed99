import type { CheckResult } from '../../../src-shared/plan';
import type { Control } from '../../screen/control';
import type { Hands, Send } from '../hands';
import { isTerminal } from '../risk';
import { type Field, giveFocus } from './field';
import { editingKey, key, toKeyboard } from './gestures';

/** Types into a terminal, or into something that its tree does not call a field. */
export async function enterUnreadable(
  hands: Hands,
  send: Send,
  text: string,
  field: Field,
  replace: boolean,
): Promise<CheckResult> {
  const { control } = await giveFocus(hands, send, field);
  const sendKeys = toKeyboard(hands, send, field.view.window);
  const inTerminal = isTerminal(field.view.window, control);
  if (replace) await sendKeys(inTerminal ? key('ctrl+u') : editingKey(hands, 'selectAll'));
  const isErasing = text === '' && replace && !inTerminal;
  const into = inTerminal ? 'terminal' : 'unknown';
  await hands.sendAndSettle(sendKeys, isErasing ? key('backspace') : { kind: 'type', text, into });
  return control?.role === 'terminal' ? echoed(hands, control, text) : unchecked('This field cannot be read back.');
}

/** A terminal need not show what it is given, so not finding the text proves nothing. */
async function echoed({ sight, signal }: Hands, terminal: Control, text: string): Promise<CheckResult> {
  const unwrapped = (lines: string): string => lines.replace(/\s+/g, '');
  const { text: shown } = await sight.device.trees.passage(terminal.key, signal);
  return unwrapped(shown).endsWith(unwrapped(text))
    ? { status: 'passed', expected: 'The terminal shows the text.', observed: 'It does.', method: 'tree' }
    : unchecked('The terminal does not end with it.');
}

function unchecked(observed: string): CheckResult {
  return { status: 'unknown', expected: 'The field holds the text.', observed, method: 'tree' };
}
