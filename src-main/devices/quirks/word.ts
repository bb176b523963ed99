import type { Part } from '../trees/native/part';
import type { AutomationElement, Facts } from '../trees/native/automation/elements';
import { beginningOf, withStates, withText } from '../trees/native/automation/fields';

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
