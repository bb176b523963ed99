import type OpenAI from 'openai';
import { z } from 'zod';
import type { Usage } from '../../../src-shared/events';
import { type Content, type Reply, type Tool, isImage } from '../../ports/model';
import type { Quirk } from './dialect';

export interface Call {
  /** Empty if the server gave none. */
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Gemini signs its calls, and wants the signature back. */
  extra?: unknown;
}

/** What an API notes of a reply in order to send it back. */
export interface Memo {
  /** The name under which its reasoning came. */
  field?: 'reasoning' | 'reasoning_content';
  /** OpenRouter's `reasoning_details`. */
  details?: Record<string, unknown>[];
  /** The output of the Responses API. */
  items?: unknown[];
}

export interface Answer {
  ending: Reply['ending'];
  text: string;
  reasoning: string;
  calls: Call[];
  memo: Memo;
  /** Why it was `refused`, in the words of the model or the server, on one line. */
  refusal?: string;
}

/** A conversation as no API in particular has it. */
export type Message =
  | { role: 'user'; content: Content[] }
  | { role: 'tool'; id: string; name: string; text: string; pictures: Content[] }
  | ({ role: 'assistant' } & Pick<Answer, 'text' | 'reasoning' | 'calls' | 'memo'>);

export interface Prompt {
  system: string;
  tools: readonly Tool[];
  messages: Message[];
}

export interface Piece {
  index?: number | undefined;
  id?: string | undefined;
  name?: string | undefined;
  /** JSON, or what it stands for. */
  input?: unknown;
  /** It is all of the input so far, and `index` alone tells whose. */
  isWhole?: boolean;
  extra?: unknown;
}

export interface Spending {
  usage: Usage;
  /** In the server's own unit. */
  cost?: number | undefined;
}

/** What one chunk adds to a reply. */
export interface Delta {
  text?: string | undefined;
  reasoning?: string | undefined;
  refusal?: string | undefined;
  pieces?: Piece[] | undefined;
  memo?: Memo;
  spending?: Spending | undefined;
  ending?: Exclude<Reply['ending'], 'malformed'> | undefined;
  isFromOllama?: boolean;
}

/** One way to ask a server for a reply. */
export interface Api {
  name: string;
  url(root: string): string;
  body(prompt: Prompt, quirks: ReadonlySet<Quirk>): object;
  /** For the chunks of one reply. It throws if the server gave up on it. */
  reader(): (chunk: unknown) => Delta[];
  /** Ends a whole reply, also one that gave no reason for ending. */
  closingLine?: RegExp;
}

/** Servers leave fields out, or send null or another type in their place. */
export const maybe = <T>(schema: z.ZodType<T>): z.ZodCatch<z.ZodOptional<z.ZodType<T>>> =>
  schema.optional().catch(undefined);
export const words = maybe(z.string());
export const count = maybe(z.number().int().nonnegative());
export const cacheSchema = maybe(z.object({ cached_tokens: count, cache_write_tokens: count }));

/** These APIs count what was read from or written to the cache as part of the prompt. */
export function usageOf(prompt = 0, outputTokens = 0, cache: z.infer<typeof cacheSchema> = {}): Usage {
  const cacheReadTokens = Math.min(prompt, cache.cached_tokens ?? 0);
  const cacheWriteTokens = Math.min(prompt - cacheReadTokens, cache.cache_write_tokens ?? 0);
  return { inputTokens: prompt - cacheReadTokens - cacheWriteTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
}

export function declare({ name, description, schema }: Tool): Required<Omit<OpenAI.FunctionDefinition, 'strict'>> {
  return { name, description, parameters: { ...schema, type: 'object' } };
}

export const base64 = (jpeg: Uint8Array): string => Buffer.from(jpeg).toString('base64');

export function joined(content: readonly Content[]): string {
  const texts = content.flatMap((part) => (part.type === 'text' && part.text.trim() ? [part.text] : []));
  // Half an emoji, as a cut can leave, is bad JSON to a server. So all that is sent is made well formed.
  return texts.join('\n\n').toWellFormed();
}

/** Without a picture it is a plain string, which is all that some servers of text models take. */
export function partsOf<Part>(
  content: readonly Content[],
  text: (text: string) => Part,
  picture: (url: string) => Part,
): string | Part[] {
  if (!content.some(isImage)) return joined(content);
  return content.map((part) =>
    isImage(part) ? picture(`data:image/jpeg;base64,${base64(part.jpeg)}`) : text(part.text.toWellFormed()),
  );
}
