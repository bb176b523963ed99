import type { Part } from '../trees/native/part';
import type { AutomationElement, Facts } from '../trees/native/automation/elements';
import { beginningOf, withStates, withText } from '../trees/native/automation/fields';

export interface TextRange {
  text(): Promise<string>;
  /** Splits this many pages off its beginning. Nothing if it has no more than those. */
  takePages(count: number): Promise<TextRange | undefined>;
}

/** Word gives some 65,000 characters of a range, and does not say that there are more. */
const CAP = { least: 64_000, most: 65_536 };
const PAGES_AT_ONCE = 4;
const MOST_PIECES = 1000;

/** Word's text is one field, which holds its links, pictures and tables. Outlook shows its messages in the same. */
export async function asWordDocument(part: Part, element: AutomationElement, app: string): Promise<Part> {
  const beginning = await beginningOf(element);
  const isReadOnly = beginning?.isReadOnly ?? element.facts.isReadOnly;
  // In a message that is only being read, Delete deletes the message.
  const isEditable = /^winword$/i.test(app) ? !isReadOnly : isReadOnly === false;
  const field = withStates({ ...part, role: 'textbox', hasParts: true }, 'multiline');
  if (!isEditable && isReadOnly === undefined) return withText(part, element, beginning);
  return withText(withStates(field, isEditable ? 'editable' : 'readonly'), element, beginning);
}

/** A page, or the body of one, which would pass for an empty field. */
export function isPageOfWord({ automationId = '' }: Facts, parent: Facts): boolean {
  return parent.className === '_WwG' && /^(Body$|UIA_AutomationId_Word_(Page|Content))/.test(automationId);
}

function mayBeCut({ length }: string): boolean {
  return length >= CAP.least && length <= CAP.most;
}

export async function inPieces(range: TextRange): Promise<{ text: string; isWhole: boolean }> {
  const atOnce = await range.text();
  if (!mayBeCut(atOnce)) return { text: atOnce, isWhole: true };
  let text = '';
  for (let count = 0; count < MOST_PIECES; count++) {
    const pages = await range.takePages(PAGES_AT_ONCE);
    const piece = await (pages ?? range).text();
    text += piece;
    if (!pages || mayBeCut(piece)) return { text, isWhole: !mayBeCut(piece) };
  }
  return { text, isWhole: false };
}
