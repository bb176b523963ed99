import { randomUUID } from 'node:crypto';
import type { ClipboardLoan, System } from './system';

/** Counts the changes of the clipboard that are not OSCAR's own loans. */
export class Copies {
  /** So that no count of an earlier helper is taken for one of this. */
  readonly #id = randomUUID();
  #count = 0;
  #seen: number | undefined;
  #isLent = false;

  constructor(private readonly system: Pick<System, 'clipboardChanges' | 'lendClipboard'>) {}

  stamp(): string | undefined {
    if (!this.#isLent) {
      const now = this.system.clipboardChanges();
      if (now !== this.#seen) this.#count++;
      this.#seen = now;
    }
    return this.#seen === undefined ? undefined : `${this.#id} ${this.#count}`;
  }

  lend(text: string): ClipboardLoan {
    this.stamp();
    const loan = this.system.lendClipboard(text);
    this.#isLent = true;
    const end = (): boolean => {
      this.#isLent = false;
      const isBack = loan.end();
      if (isBack) this.#seen = this.system.clipboardChanges();
      return isBack;
    };
    return { ...loan, end };
  }
}
