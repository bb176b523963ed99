import { literalPattern } from '../../src-shared/escaping';

/** Shorter values would blank out half the screen, and are no secret. */
const MIN_LENGTH = 3;

/** Fields of events that hold our own fixed words and ids, which a secret may happen to be part of. */
const STRUCTURAL = new Set(
  'type kind id runId conversationId status state role verb outcome mode method channel purpose by limit scope'.split(
    ' ',
  ),
);

/** The one place where secrets are taken out of text, on its way to a script, a model or a record. */
export class Redactor {
  private readonly names = new Map<string, string>();
  private readonly pattern?: RegExp;

  constructor(secrets: Iterable<readonly [name: string, value: string]>) {
    for (const [name, value] of secrets) {
      if (value.length < MIN_LENGTH) continue;
      const spellings = [
        value,
        // A control's name has its white space collapsed.
        value.replace(/\s+/g, ' ').trim(),
        JSON.stringify(value).slice(1, -1),
        new URLSearchParams({ v: value }).toString().slice(2),
      ];
      // Text is redacted more than once on its way, and a placeholder must stay as it is.
      for (const spelling of [...spellings, encodeURIComponent(value), placeholder(name)])
        if (spelling.length >= MIN_LENGTH) this.names.set(spelling, name);
    }
    const values = [...this.names.keys()].sort((a, b) => b.length - a.length);
    if (values.length > 0) this.pattern = new RegExp(values.map(literalPattern).join('|'), 'g');
  }

  text(text: string): string {
    return this.pattern ? text.replace(this.pattern, (value) => placeholder(this.names.get(value) ?? '')) : text;
  }

  /** The same for every free text in plain data. */
  data<T>(data: T): T {
    if (!this.pattern) return data;
    const clean = (key: string, value: unknown): unknown =>
      typeof value === 'string' && !STRUCTURAL.has(key) ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data, clean)) as T;
  }
}

export function placeholder(name: string): string {
  return `{{secret:${name}}}`;
}
