import { literalPattern } from '../../src-shared/escaping';

/** Shorter values would blank out half the screen, and are no secret. */
const MIN_LENGTH = 3;

/** A message may cut a text short in the middle of a secret. This much of one is recognised at such a cut. */
const MIN_PIECE = 4;

/** Inside a longer word or number, a shorter value is taken for a coincidence. */
const MIN_UNMISTAKABLE = 8;

export const API_KEY_NAME = 'api-key';

/** Fields of events that hold our own fixed words and ids, which a secret may happen to be part of. */
const STRUCTURAL = new Set(
  'type kind id runId conversationId status state role verb outcome mode method channel purpose by limit scope'.split(
    ' ',
  ),
);

/** The one place where secrets are taken out of text, on its way to a person, a model or a record. */
export class Redactor {
  /** The placeholders that have stood in for something. */
  readonly shown = new Set<string>();
  private readonly names = new Map<string, string>();
  private readonly pattern?: RegExp;
  private readonly secrets: (readonly [name: string, value: string])[];

  constructor(secrets: Iterable<readonly [name: string, value: string]>) {
    this.secrets = [...secrets];
    for (const [name, value] of this.secrets) {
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
    if (!this.pattern) return text;
    const pieces = text.replace(this.pattern, (value) => this.hide(value)).split('…');
    return pieces.map((piece, at) => this.atCuts(piece, at > 0, at < pieces.length - 1)).join('…');
  }

  /** A script computes with the data as it is, whatever secret that happens to hold. Only a key is never data. */
  withoutKeys<T>(data: T): T {
    const keys = this.secrets.filter(([name, value]) => name === API_KEY_NAME && value !== '');
    const json = keys.length > 0 ? (JSON.stringify(data) ?? '') : '';
    return keys.some(([, key]) => json.includes(key)) ? new Redactor(keys).data(data) : data;
  }

  /** The names of the saved secrets that plain data would give away. */
  heldIn(data: unknown): string[] {
    if (!this.pattern) return [];
    const names = new Set<string>();
    for (const text of textsIn(data)) {
      for (const { 0: spelling, index } of text.matchAll(this.pattern)) {
        const name = this.names.get(spelling) ?? API_KEY_NAME;
        const isInWord = /[\w-]/.test(text.charAt(index - 1) + text.charAt(index + spelling.length));
        const isChance = isInWord && spelling.length < MIN_UNMISTAKABLE;
        if (!isChance && name !== API_KEY_NAME && spelling !== placeholder(name)) names.add(name);
      }
    }
    return [...names];
  }

  /** The text that a redacted one was made of, to find it on the screen. It must reach no script. */
  restored(text: string): string {
    return this.secrets.reduce((now, [name, value]) => now.replaceAll(placeholder(name), () => value), text);
  }

  /** The same for every free text in plain data. */
  data<T>(data: T): T {
    if (!this.pattern) return data;
    const clean = (key: string, value: unknown): unknown =>
      typeof value === 'string' && !STRUCTURAL.has(key) ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data, clean)) as T;
  }

  private hide(spelling: string): string {
    const shown = placeholder(this.names.get(spelling) ?? '');
    if (shown !== spelling) this.shown.add(shown);
    return shown;
  }

  private atCuts(piece: string, isCutBefore: boolean, isCutAfter: boolean): string {
    let text = piece;
    for (const [spelling, name] of isCutBefore || isCutAfter ? this.names : []) {
      for (let length = spelling === placeholder(name) ? 0 : spelling.length - 1; length >= MIN_PIECE; length--) {
        if (isCutAfter && text.endsWith(spelling.slice(0, length))) text = text.slice(0, -length) + placeholder(name);
        if (isCutBefore && text.startsWith(spelling.slice(-length))) text = placeholder(name) + text.slice(length);
      }
    }
    return text;
  }
}

function textsIn(data: unknown): string[] {
  if (typeof data === 'string') return [data];
  if (typeof data !== 'object' || data === null) return [];
  return Object.entries(data).flatMap(([key, value]) =>
    STRUCTURAL.has(key) && 'bounds' in data ? [] : textsIn(value),
  );
}

export function placeholder(name: string): string {
  return `{{secret:${name}}}`;
}
