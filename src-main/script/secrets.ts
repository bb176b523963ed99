import { randomBytes } from 'node:crypto';
import { scriptFailure } from '../../src-shared/failure';
import { placeholder, type Redactor } from '../screen/redactor';

/** Lets a script type a secret that it never holds. */
export class Secrets {
  /** Without it, text copied from a page could pose as a secret's token. */
  private readonly nonce = randomBytes(8).toString('hex');
  private readonly tokens = new RegExp(`\\{\\{secret:([\\w.-]+):${this.nonce}\\}\\}`, 'g');

  private readonly typed = new Set<string>();

  constructor(
    private readonly values: ReadonlyMap<string, string>,
    private readonly redactor?: Redactor,
  ) {}

  get names(): string[] {
    return [...this.values.keys()];
  }

  token(name: string): string {
    if (this.values.has(name)) return placeholder(`${name}:${this.nonce}`);
    const known = this.names.length > 0 ? `The secrets are: ${this.names.join(', ')}.` : '';
    throw scriptFailure(
      'unknown-secret',
      `There is no secret named ${JSON.stringify(name)}.`,
      `The user can add it in the overlay's settings. ${known}`,
    );
  }

  /** The text as it is to be typed. */
  reveal(text: string): string {
    refuseRedacted(text, this.redactor?.shown ?? [], 'The text');
    return text.replace(this.tokens, (token, name: string) => {
      this.typed.add(name);
      return this.values.get(name) ?? token;
    });
  }

  /** A field's text, with the placeholder for a secret that was typed, so that reading it back does not give it away. */
  withoutTyped(text: string): string {
    const name = [...this.typed].find((one) => this.values.get(one) === text);
    return name === undefined ? text : (this.redactor?.text(text) ?? placeholder(name));
  }

  shown(text: string): string {
    return text.replace(this.tokens, (_token, name: string) => placeholder(name));
  }
}

/** What was copied from a redacted text is not the data. */
export function refuseRedacted(text: string, placeholders: Iterable<string>, subject: string): void {
  const found = [...placeholders].find((one) => text.includes(one));
  if (found === undefined) return;
  const message = `${subject} holds ${found}, which only stands for a secret in what is shown and stored.`;
  throw scriptFailure('redacted', message, 'Take the value from find(), read() or the file, or use secret().');
}
