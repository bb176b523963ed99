const OPENING = /^\s*(<(think|thinking|thought)>|\[THINK\])/;
const CLOSING = /<\/(think|thinking|thought)>|\[\/THINK\]/;
/** Not `^`, which also matches after U+2028, and JSON leaves that unescaped. */
const LONE_CLOSING = /(?<![^\n])<\/think>/;
const LONGEST_TAG = '</thinking>'.length;
/** With any of these a written call, or a tag, may begin. */
const MARKUP = /[<`{[]/;

/**
 * Splits a reply's text, as it comes, into reasoning and words for the user. Whatever may turn out to be a written call
 * is held back until the end.
 */
export class Narration {
  #text = '';
  /** How much of the text has been passed on or skipped. */
  #passed = 0;

  constructor(private readonly say: (channel: 'reply' | 'reasoning', text: string) => void) {}

  /** The text without its reasoning. */
  get spoken(): string {
    return this.#text.slice(this.#parts().spokenFrom);
  }

  add(piece: string): void {
    if (!piece) return;
    this.#text += piece;
    const { thought, spokenFrom } = this.#parts();
    this.#pass('reasoning', ...thought);
    const spoken = this.#text.slice(spokenFrom);
    const plain = spoken.slice(0, MARKUP.exec(spoken)?.index);
    this.#pass('reply', spokenFrom + spoken.length - spoken.trimStart().length, spokenFrom + plain.trimEnd().length);
  }

  /** Passes on what was held back of the first `length` characters of `spoken`. */
  end(length: number): void {
    const { spokenFrom } = this.#parts();
    const said = this.spoken.slice(0, length);
    this.#pass('reply', spokenFrom + said.length - said.trimStart().length, spokenFrom + said.trimEnd().length);
  }

  /** Some templates put the opening tag in the prompt, so the reply has only the closing one, on a line of its own. */
  #parts(): { thought: [from: number, to: number]; spokenFrom: number } {
    const text = this.#text;
    const from = OPENING.exec(text)?.[0].length;
    const closing = (from === undefined ? LONE_CLOSING : CLOSING).exec(text);
    if (closing) return { thought: [from ?? 0, closing.index], spokenFrom: closing.index + closing[0].length };
    if (from === undefined) return { thought: [0, 0], spokenFrom: 0 };
    return { thought: [from, text.length - LONGEST_TAG], spokenFrom: text.length };
  }

  #pass(channel: 'reply' | 'reasoning', from: number, to: number): void {
    const start = Math.max(from, this.#passed);
    // Half of a surrogate pair waits for its other half.
    const text = to > start ? this.#text.slice(start, to).replace(/\p{Cs}$/u, '') : '';
    if (!text) return;
    this.#passed = start + text.length;
    this.say(channel, text);
  }
}
