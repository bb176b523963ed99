/** What a provider says of a reply that it withheld. */
export interface ModelRefusal {
  category: string | null;
  explanation: string | null;
}

/** Asking again would be refused again, and might be charged. */
export const AFTER_REFUSAL =
  'Reword the instruction, close any window whose contents may have set it off, or choose another model.';

/** `what` completes "The model declined to". */
export function describeModelRefusal(what: string, refusal: ModelRefusal | undefined, who = 'The model'): string {
  const category = oneLine(refusal?.category, 40).replaceAll('_', ' ');
  const explanation = oneLine(refusal?.explanation, 400);
  if (!category && !explanation) return `${who} declined to ${what}, and gave no reason.`;
  const declined = `${who} declined to ${what}${category && ` (category: ${category})`}.`;
  return explanation ? `${declined} The reason given: "${explanation}"` : declined;
}

function oneLine(text: unknown, length: number): string {
  const letters = Array.from(typeof text === 'string' ? text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim() : '');
  return letters.slice(0, length).join('') + (letters.length > length ? '…' : '');
}
