import { randomBytes } from 'node:crypto';
import { Failure } from '../../src-shared/failure';
import { placeholder } from '../grounding/redactor';

/** Lets a script type a secret that it never holds. */
export class Secrets {
  /** Without it, text copied from a page could pose as a secret's token. */
  private readonly nonce = randomBytes(8).toString('hex');
  private readonly tokens = new RegExp(`\\{\\{secret:([\\w.-]+):${this.nonce}\\}\\}`, 'g');

  constructor(private readonly values: ReadonlyMap<string, string>) {}

  get names(): string[] {
    return [...this.values.keys()];
  }

  token(name: string): string {
    if (this.values.has(name)) return placeholder(`${name}:${this.nonce}`);
    const known = this.names.length > 0 ? `The secrets are: ${this.names.join(', ')}.` : '';
    throw new Failure(
      'script',
      'unknown-secret',
      `There is no secret named ${JSON.stringify(name)}.`,
      `The user can add it in the overlay's settings. ${known}`,
    );
  }

  reveal(text: string): string {
    return text.replace(this.tokens, (token, name: string) => this.values.get(name) ?? token);
  }

  shown(text: string): string {
    return text.replace(this.tokens, (_token, name: string) => placeholder(name));
  }
}
