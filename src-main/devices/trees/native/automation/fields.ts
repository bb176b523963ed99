import { bullets, type ElementState } from '../../../../../src-shared/elements';
import { lacking, type Passage, WHOLE } from '../../../../ports/coverage';
import { VALUE_LIMIT } from '../../../../ports/device';
import type { Part } from '../part';
import type { AutomationElement, Content, Facts } from './elements';
import { hasAria } from './roles';

/** A field this high, at 100%, has room for three lines. */
const MULTILINE_HEIGHT = 48;
const ES_MULTILINE = 0x4;

export function withStates(part: Part, ...states: ElementState[]): Part {
  return { ...part, states: [...new Set([...part.states, ...states])] };
}

export function isPassword(facts: Facts): boolean {
  return facts.isPassword === true || facts.className === 'PasswordBox' || /^[•●]+$/.test(facts.value ?? '');
}

export async function asField(part: Part, element: AutomationElement, zoom: number): Promise<Part> {
  const { facts } = element;
  if (isPassword(facts)) {
    const length = facts.passwordLength ?? (facts.value ? facts.value.length : undefined);
    return withStates({ ...part, value: length === undefined ? undefined : bullets(length) }, 'password');
  }
  const field = facts.value === undefined ? await withText(part, element) : { ...part, value: facts.value };
  return hasLines(facts, field, zoom) ? withStates(field, 'multiline') : field;
}

/** UI Automation has no word for it. */
function hasLines(facts: Facts, { bounds, value = '' }: Part, zoom: number): boolean {
  if (facts.style !== undefined) return (facts.style & ES_MULTILINE) !== 0;
  if (facts.type === 'Document' || hasAria(facts, 'multiline') || /[\r\n]/.test(value)) return true;
  return bounds.height >= MULTILINE_HEIGHT * zoom;
}

/** Word ends a paragraph, a line and a page each with a character of its own, and a table's cell with a bell. */
function plainText(text: string, { role }: Part): string {
  const lines = text.replace(/\r\n?|[\v\f]/g, '\n').replaceAll('\u0007', '\t');
  return role === 'cell' || role === 'terminal' ? lines.trimEnd() : lines;
}

export function beginningOf(element: AutomationElement): Promise<Content | undefined> {
  // A password's text is never asked for.
  const content = element.facts.hasText && !element.facts.isPassword ? element.content?.(VALUE_LIMIT) : undefined;
  return Promise.resolve(content).catch(() => undefined);
}

/** With what the Text pattern gives for its value. Without that it is unreadable, and never empty. */
export async function withText(part: Part, element: AutomationElement, known?: Content): Promise<Part> {
  const beginning = known ?? (await beginningOf(element));
  if (!beginning) return withStates(part, 'unreadable');
  const text = async (): Promise<Passage> => {
    const all = await element.content?.().catch(() => undefined);
    const coverage = all?.isWhole ? WHOLE : lacking(all ? 'too-large' : 'unreadable');
    return { text: plainText(all?.text ?? '', part), coverage };
  };
  // A terminal's news is at its end.
  const isFar = part.role === 'terminal' && !beginning.isWhole;
  return { ...part, value: isFar ? (await text()).text.slice(-VALUE_LIMIT) : plainText(beginning.text, part), text };
}
