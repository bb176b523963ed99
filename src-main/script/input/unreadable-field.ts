import type { CheckResult } from '../../../src-shared/plan';
import type { Control } from '../../screen/control';
import type { VerbContext } from '../context';
import { isTerminal } from '../risk';
import type { Send } from '../step';
import { type Field, giveFocus } from './field';
import { editingKey, key, sendAndSettle, toKeyboard } from './gestures';
import { byTree, unchecked } from './read-back';

/** Types into a terminal, or into something that its tree does not call a field. */
export async function enterUnreadable(
  context: VerbContext,
  send: Send,
  text: string,
  field: Field,
  replace: boolean,
): Promise<CheckResult> {
  const { control } = await giveFocus(context, send, field);
  const sendKeys = toKeyboard(context, send, field.view.window);
  const inTerminal = isTerminal(field.view.window, control);
  if (replace) await sendKeys(inTerminal ? key('ctrl+u') : editingKey(context, 'selectAll'));
  const isErasing = text === '' && replace && !inTerminal;
  const into = inTerminal ? 'terminal' : 'unknown';
  await sendAndSettle(context, sendKeys, isErasing ? key('backspace') : { kind: 'type', text, into });
  return control?.role === 'terminal' ? echoed(context, control, text) : unchecked('This field cannot be read back.');
}

/** A terminal need not show what it is given, so not finding the text proves nothing. */
async function echoed({ sight, progress }: VerbContext, terminal: Control, text: string): Promise<CheckResult> {
  const unwrapped = (lines: string): string => lines.replace(/\s+/g, '');
  const { text: shown } = await sight.device.trees.passage(terminal.key, progress.signal);
  return unwrapped(shown).endsWith(unwrapped(text))
    ? byTree(true, 'The terminal shows the text.', 'It does.')
    : unchecked('The terminal does not end with it.');
}
