import { literalPattern } from '../../src-shared/escaping';
import { type Find, LooseSecrets, MIN_UNMISTAKABLE, standsAlone } from './loose-secrets';
import { skeletonOf } from './spellings';

/** Shorter values would blank out half the screen, and are no secret. */
const MIN_LENGTH = 3;

/** A message may cut a text short in the middle of a secret. This much of one is recognised at such a cut. */
const MIN_PIECE = 4;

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
  readonly loose: LooseSecrets;
  private readonly names = new Map<string, string>();
  private readonly pattern?: RegExp;
  private readonly secrets: (readonly [name: string, value: string])[];
  /** The groups of secrets that were seen in controls of their own, each with its secret's name. */
  private readonly pieces = new Map<string, string>();
  /** What the names of controls were, by how they are shown. */
  private readonly realNames = new Map<string, string>();
  /** How the name of a control last spelled each secret. */
  private readonly onScreen = new Map<string, string>();

  constructor(secrets: Iterable<readonly [name: string, value: string]>) {
    this.secrets = [...secrets];
    this.loose = new LooseSecrets(this.secrets);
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

  get isEmpty(): boolean {
    return !this.pattern;
  }

  text(text: string): string {
    if (!this.pattern) return text;
    const hidden = this.without(text, [...this.finds(text), ...this.piecesIn(text)]);
    if (!hidden.includes('…')) return hidden;
    const parts = hidden.split('…');
    return parts.map((part, at) => this.atCuts(part, at > 0, at < parts.length - 1)).join('…');
  }

  /** Where a text holds a whole secret, in any spelling, or a placeholder. */
  finds(text: string): Find[] {
    return [...this.exactlyIn(text), ...this.loose.in(text)];
  }

  /** From now on this group of a secret is hidden where it stands alone, unless it is short enough to be anything. */
  learn(name: string, piece: string): void {
    if (skeletonOf(piece).length >= MIN_PIECE) this.pieces.set(piece.trim(), name);
  }

  /** Whether the name of a control holds a secret. If so, `restored` will know it. */
  noteName(real: string): boolean {
    const shown = this.text(real);
    if (shown === real) return false;
    this.realNames.set(shown, real);
    for (const { name, start, end } of this.finds(real).toReversed()) {
      const spelling = real.slice(start, end);
      if (spelling !== placeholder(name)) this.onScreen.set(name, spelling);
    }
    return true;
  }

  /** The placeholder, for a caller that puts it in a secret's place. */
  standIn(name: string): string {
    this.shown.add(placeholder(name));
    return placeholder(name);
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
    const texts = textsIn(data);
    for (const text of texts) {
      const exact = this.exactlyIn(text).filter(({ name, start, end }) => {
        const isInWord = /[\w-]/.test(text.charAt(start - 1) + text.charAt(end));
        return !(isInWord && end - start < MIN_UNMISTAKABLE) && text.slice(start, end) !== placeholder(name);
      });
      for (const { name } of [...exact, ...this.piecesIn(text)]) names.add(name);
    }
    // Together, as the cells of a row may each hold a group.
    const all = texts.join('\n');
    const apart = this.secrets.reduce((now, [name]) => now.replaceAll(placeholder(name), '{}'), all);
    for (const { name } of this.loose.in(apart)) names.add(name);
    names.delete(API_KEY_NAME);
    return [...names];
  }

  /** The text that a redacted one was made of, to find it on the screen. It must reach no script. */
  restored(text: string): string {
    const restore = (now: string, [name, value]: readonly [string, string]): string =>
      now.replaceAll(placeholder(name), () => this.onScreen.get(name) ?? value);
    return this.realNames.get(text) ?? this.secrets.reduce(restore, text);
  }

  /** The same for every free text in plain data. */
  data<T>(data: T): T {
    if (!this.pattern) return data;
    const clean = (key: string, value: unknown): unknown =>
      typeof value === 'string' && !STRUCTURAL.has(key) ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data, clean)) as T;
  }

  private exactlyIn(text: string): Find[] {
    if (!this.pattern || text.search(this.pattern) < 0) return [];
    return Array.from(text.matchAll(this.pattern), ({ 0: spelling, index }) => ({
      name: this.names.get(spelling) ?? API_KEY_NAME,
      start: index,
      end: index + spelling.length,
    }));
  }

  private piecesIn(text: string): Find[] {
    const finds: Find[] = [];
    for (const [piece, name] of this.pieces) {
      for (let start = 0; (start = text.indexOf(piece, start)) >= 0; start += piece.length) {
        const find = { name, start, end: start + piece.length };
        if (standsAlone(text, find)) finds.push(find);
      }
    }
    return finds;
  }

  /** A find that lies inside another, such as a PIN that is part of a card's number, goes with that one. */
  private without(text: string, finds: Find[]): string {
    let [result, done] = ['', 0];
    for (const { name, start, end } of finds.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (end <= done) continue;
      const spelling = text.slice(start, end);
      result += text.slice(done, start) + (spelling === placeholder(name) ? spelling : this.standIn(name));
      done = end;
    }
    return result + text.slice(done);
  }

  private atCuts(piece: string, isCutBefore: boolean, isCutAfter: boolean): string {
    const cuts = [isCutBefore && this.loose.atCut(piece, 'start'), isCutAfter && this.loose.atCut(piece, 'end')];
    let text = this.without(
      piece,
      cuts.flatMap((cut) => cut || []),
    );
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
