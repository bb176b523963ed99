import { type Content, isImage } from '../../ports/model';
import { joined, type Message, type Prompt } from './api';

/** A smaller count is a gateway's placeholder. */
const LEAST_COUNT = 50;
/** For a template that writes a turn differently once it is no longer the last. */
const TOLERANCE = 0.02;

interface Count {
  tokens: number;
  prompt: Prompt;
  /** How many quirks the prompt was written with. Counts of different dialects cannot be compared. */
  dialect: number;
  isFromOllama: boolean;
}

interface Measure extends Pick<Count, 'tokens' | 'dialect'> {
  /** In tokens: no more than its text takes, and no less than its reasoning does. */
  text: number;
  reasoning: number;
  /** The size of each. */
  pictures: string[];
}

/**
 * LM Studio, and Ollama behind a gateway, may shorten what does not fit, and answer as if nothing had happened. Only
 * their counts of one conversation's prompts can show it.
 */
export class Shortening {
  readonly #earlier: Measure[] = [];

  /** Whether this count of the prompt's tokens shows that the server left part of it out. */
  shows({ tokens, prompt, dialect, isFromOllama }: Count): boolean {
    if (tokens < LEAST_COUNT) return false;
    const { system, tools, messages } = prompt;
    const text = [system, ...messages.map(textOf)].join('\n');
    const now: Measure = {
      tokens,
      dialect,
      text: fewestTokens(text),
      reasoning: messages.reduce((sum, message) => sum + mostReasoning(message), 0),
      pictures: messages.flatMap(picturesOf).map(({ jpeg }) => sizeOf(jpeg)),
    };
    // Cut to the size of the context or to half of it, which is a power of two and far too little for its text.
    const isRound = tokens > 1000 && Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 4;
    if (isRound && text.length + JSON.stringify(tools).length > 5 * tokens) return true;
    // Another server may leave what it had cached out of its count.
    if (isFromOllama && tokens < now.text) return true;
    if (this.#earlier.some((then) => hasGrownTooLittle(then, now))) return true;
    this.#earlier.push(now);
    return false;
  }
}

/** A conversation only grows, but a template may drop old reasoning, and a picture may give way to a smaller one. */
function hasGrownTooLittle(then: Measure, now: Measure): boolean {
  const isComparable = then.dialect === now.dialect && then.pictures.every((size, at) => size === now.pictures[at]);
  return isComparable && now.tokens < then.tokens * (1 - TOLERANCE) - then.reasoning + (now.text - then.text);
}

function fewestTokens(text: string): number {
  return Math.min(text.match(/[\p{L}\p{M}]+|\p{N}{1,3}/gu)?.length ?? 0, text.length / 5);
}

function mostReasoning(message: Message): number {
  if (message.role !== 'assistant') return 0;
  return Buffer.byteLength(message.memo.details ? JSON.stringify(message.memo.details) : message.reasoning) / 2;
}

/** A template may leave out the words that came with a call. */
function textOf(message: Message): string {
  if (message.role === 'user') return joined(message.content);
  if (message.role === 'tool' || message.calls.length === 0) return message.text;
  return message.calls.map(({ input }) => JSON.stringify(input)).join('\n');
}

function picturesOf(message: Message): Extract<Content, { type: 'image' }>[] {
  return message.role === 'user' ? message.content.filter(isImage) : [];
}

/** The height and width, as they stand in the segment that starts a JPEG's frame. */
function sizeOf(jpeg: Uint8Array): string {
  const bytes = Buffer.from(jpeg.buffer, jpeg.byteOffset, jpeg.length);
  for (let at = 2; at + 9 <= bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    if ([0xffc0, 0xffc1, 0xffc2].includes(bytes.readUInt16BE(at))) return bytes.toString('hex', at + 5, at + 9);
  }
  return `${bytes.length} bytes`;
}
