import { ancestors, type Control, descendants, isEditable, pageOf } from '../../screen/control';
import type { Source } from './excerpts';
import { folded, type Part, placesOf } from './parts';

const FIELDS = /^(textbox|spinbutton|combobox|listbox|slider)$/;
const ROWS = /^(row|cell|listitem|treeitem|option|table|list|listbox|tree)$/;
const PROSE = /^(text|paragraph|heading|status|alert)$/;
/** In pixels. A text that is higher has several lines. */
const MAX_LINE = 40;

/** A window or a field is where work is done. Its name is no news of that work. */
export function isPlace({ parent, role, window }: Control): boolean {
  return parent ? FIELDS.test(role) : window.kind !== 'dialog';
}

export function isInRow(control: Control): boolean {
  return [control, ...ancestors(control)].some(({ role }) => ROWS.test(role));
}

/** A page or a table stays the same control while its text changes. */
export function isAllInItsName(control: Control): boolean {
  return PROSE.test(control.role) && descendants(control).every(({ name }) => control.name.includes(name));
}

/** A terminal and a field that cannot be edited show messages. */
export function isContent(control: Control): boolean {
  return isEditable(control) && control.role !== 'terminal' && !control.states.includes('readonly');
}

/** Each cell of a row is a text of its own. */
export function sourcesOf(control: Control): Source[] {
  const cells = control.role === 'row' ? control.children.map(({ name }) => name).join('\t') : '';
  return [
    { text: cells.trim() ? cells : control.name, isContent: isPlace(control) || isContent(control) },
    { text: control.value ?? '', isContent: isContent(control) },
  ];
}

/** Empty where nothing could reverse it. */
export function partNamed(name: string, control: Control): Part {
  if (isPlace(control) || isContent(control)) return [];
  // The cells of a row and the paragraphs of a notice are texts of their own.
  const inner = descendants(control).filter(({ role }) => role === 'cell' || PROSE.test(role));
  const places = [control, ...inner].flatMap((one) => placesOf(name, `${leadOf(one)}${one.name}`));
  if (places.length > 0) return places;
  // Reading from pixels confuses letters and spaces, so the name has no exact place.
  const letters = (text: string): number => folded(text).replace(/[^\p{L}\p{N}]/gu, '').length;
  const { length } = folded(control.name);
  return letters(control.name) > letters(name) ? [{ text: control.name, start: length, end: length }] : [];
}

/** A box of several lines, such as a side bar, is no part of a sentence. */
function isInline({ role, bounds }: Control, line: number): boolean {
  return role === 'text' || (role === 'generic' && bounds.height < 2 * line);
}

/** On a page, a word in bold is a control of its own. This is what stands before it in its sentence. */
function leadOf(control: Control, line = Math.min(control.bounds.height, MAX_LINE)): string {
  const { parent, bounds } = control;
  if (!parent || !isInline(control, line) || !pageOf(control)) return '';
  const before = parent.children[parent.children.indexOf(control) - 1];
  if (!before) return leadOf(parent, line);
  const { x, y, width, height } = before.bounds;
  const sharesLine = y < bounds.y + line / 2 && y + height > bounds.y + line / 2;
  const isWord = isInline(before, line) || before.role === 'link';
  if (!isWord || !sharesLine || bounds.x - (x + width) > line / 2) return '';
  const words =
    before.name ||
    descendants(before)
      .map(({ name }) => name)
      .join(' ');
  return `${leadOf(before, line)}${/[\p{L}\p{N}]/u.test(words) ? `${words} ` : ''}`;
}
