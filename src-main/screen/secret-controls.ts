import { ancestors, type Control } from './control';
import type { Find } from './loose-secrets';
import type { Redactor } from './redactor';

/** Notes which controls show a secret, alone or together, as do the four boxes of a card's number. */
export function markSecrets(controls: readonly Control[], redactor: Redactor): void {
  if (redactor.isEmpty) return;
  const valued = controls.filter(({ value }) => value);
  const boxes = valued.filter(({ role }) => role === 'textbox');
  // Labels may stand between fields, so their values are also read by themselves.
  const pieces = [
    ...piecesIn(innermost(controls), (text) => redactor.finds(text)),
    ...piecesIn(valued, (text) => redactor.finds(text)),
    ...piecesIn(boxes, (text) => redactor.loose.inBoxes(text)),
  ];
  for (const { name, text } of pieces) redactor.learn(name, text);
  for (const piece of pieces) conceal(piece, redactor);
  for (const control of controls) {
    const isInName = redactor.noteName(control.name);
    const { value = '' } = control;
    control.hasSecret ||= isInName || redactor.text(value) !== value;
  }
}

/** The part of a secret that one control shows. `at` is where it begins in the control's text, which was `whole`. */
interface Piece {
  control: Control;
  name: string;
  text: string;
  at: number;
  whole: string;
}

function textOf({ name, value }: Control): string {
  return value ?? name;
}

/** What holds a text often repeats it. Buttons are left out, as a keypad spells many a code. */
function innermost(controls: readonly Control[]): Control[] {
  const holders = new Set<Control | undefined>();
  for (const control of controls.toReversed())
    if (holders.has(control) || (textOf(control) && control.role !== 'button')) holders.add(control.parent);
  return controls.filter((one) => textOf(one) && !holders.has(one) && one.role !== 'button' && one.role !== 'img');
}

function piecesIn(row: readonly Control[], find: (text: string) => Find[]): Piece[] {
  const finds = row.length > 1 ? find(row.map(textOf).join('\n')) : [];
  if (finds.length === 0) return [];
  let next = 0;
  const lines = row.map((control) => {
    const [whole, from] = [textOf(control), next];
    next += whole.length + 1;
    return { control, whole, from };
  });
  return finds.flatMap(({ name, start, end }) => {
    const touched = lines.filter(({ whole, from }) => from < end && from + whole.length > start);
    if (touched.length < 2) return [];
    return touched
      .map(({ control, whole, from }) => {
        const at = Math.max(0, start - from);
        return { control, name, whole, at, text: whole.slice(at, end - from) };
      })
      .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  });
}

/** A piece that is too short to be hidden wherever it turns up is taken out of its own control. */
function conceal({ control, name, text, at, whole }: Piece, redactor: Redactor): void {
  control.hasSecret = true;
  if (redactor.text(whole) !== whole && !redactor.text(whole).includes(text)) return;
  const hidden = whole.slice(0, at) + redactor.standIn(name) + whole.slice(at + text.length);
  for (const one of [control, ...ancestors(control)]) {
    if (one.value === whole) one.value = hidden;
    if (one.name === whole) one.name = hidden;
  }
}
