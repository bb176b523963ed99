import { z } from 'zod';
import type { Usage } from '../../../src-shared/events';
import type { Progress, Reply, Tool } from '../../ports/model';
import { followField } from '../spoken';
import { Narration } from './narration';
import { inputOf, writtenCall } from './written-calls';

/** No limit is asked for, as none fits every model, so one that repeats itself for ever is cut off here. */
const MAX_CHARACTERS = 200_000;
const MAX_CALLS = 100;

/** Servers leave fields out, or send null or another type in their place. */
const maybe = <T>(schema: z.ZodType<T>): z.ZodCatch<z.ZodOptional<z.ZodType<T>>> => schema.optional().catch(undefined);
const words = maybe(z.string());
const tokens = maybe(z.number().int().nonnegative());

const pieceSchema = z.object({
  index: maybe(z.number()),
  id: words,
  function: maybe(z.object({ name: words, arguments: z.unknown().optional() })),
  extra_content: z.unknown().optional(),
});
const deltaSchema = z.object({
  content: maybe(z.union([z.string(), z.array(z.object({ text: words }))])),
  reasoning_content: words,
  reasoning: words,
  refusal: words,
  tool_calls: maybe(z.array(pieceSchema)),
});
const chunkSchema = z.object({
  choices: maybe(z.array(z.object({ delta: maybe(deltaSchema), message: maybe(deltaSchema), finish_reason: words }))),
  usage: maybe(
    z.object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      prompt_tokens_details: maybe(z.object({ cached_tokens: tokens })),
    }),
  ),
});

export interface Call {
  /** Empty if the server gave none. */
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Gemini signs its calls, and wants the signature back. */
  extra?: unknown;
}

export interface Answer {
  ending: Reply['ending'];
  text: string;
  reasoning: string;
  calls: Call[];
}

interface OpenCall extends Omit<Call, 'input'> {
  index: number | undefined;
  json: string;
  follow?: (json: string) => string;
}

/** Puts one reply together from its chunks, and passes on its words as they come. */
export class Gathering {
  usage: Usage | undefined;
  readonly #calls: OpenCall[] = [];
  readonly #narration: Narration;
  #reasoning = '';
  #finish: string | undefined;
  #isRefused = false;
  #size = 0;

  constructor(
    private readonly tools: readonly Tool[],
    private readonly onProgress: (progress: Progress) => void,
  ) {
    this.#narration = new Narration((channel, text) => this.#say(channel, text));
  }

  get isFinished(): boolean {
    return this.#finish !== undefined;
  }

  /** False when no more is wanted. */
  take(chunk: unknown): boolean {
    const { choices, usage } = chunkSchema.safeParse(chunk).data ?? {};
    if (usage) {
      const { prompt_tokens: prompt = 0, completion_tokens: outputTokens = 0 } = usage;
      const cacheReadTokens = Math.min(prompt, usage.prompt_tokens_details?.cached_tokens ?? 0);
      this.usage = { inputTokens: prompt - cacheReadTokens, outputTokens, cacheReadTokens, cacheWriteTokens: 0 };
    }
    const [choice] = choices ?? [];
    const delta: z.infer<typeof deltaSchema> = choice?.delta ?? choice?.message ?? {};
    const { content = '', refusal, tool_calls: pieces = [], ...thought } = delta;
    const reasoning = thought.reasoning_content || thought.reasoning || '';
    const text = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
    this.#reasoning += reasoning;
    this.#say('reasoning', reasoning);
    this.#narration.add(text);
    this.#size += reasoning.length + text.length;
    for (const piece of pieces) this.#add(piece);
    this.#isRefused ||= Boolean(refusal);
    // These two are a server's own failure, and are tried again like a broken stream.
    if (choice?.finish_reason && !['error', 'abort'].includes(choice.finish_reason))
      this.#finish = choice.finish_reason;
    else if (choice?.finish_reason) throw new Error('The server gave up on the reply.');
    if (this.#size <= MAX_CHARACTERS && this.#calls.length <= MAX_CALLS) return true;
    this.#finish = 'length';
    return false;
  }

  /** Calls count whatever the reason for finishing, since many servers say `stop` after them. */
  answer(): Answer {
    const unusable = (ending: Reply['ending']): Answer => ({ ending, text: '', reasoning: '', calls: [] });
    if (this.#isRefused || this.#finish === 'content_filter') return unusable('refused');
    if (/length|max_tokens/.test(this.#finish ?? '')) return unusable('cut-off');
    const calls: Call[] = [];
    for (const { id, name, json, extra } of this.#calls) {
      const input = inputOf(json);
      if (!name || !input) return unusable('malformed');
      calls.push({ id, name, input, extra });
    }
    const { spoken } = this.#narration;
    const written = calls.length === 0 ? writtenCall(spoken, this.tools) : undefined;
    if (written === 'broken') return unusable('malformed');
    const text = (written?.before ?? spoken).trim();
    this.#narration.end(written?.before.length ?? spoken.length);
    if (written) {
      calls.push({ id: '', name: written.name, input: written.input });
      const said = written.input[this.#spokenField(written.name) ?? ''];
      if (typeof said === 'string') this.#say('reply', said);
    }
    return { ending: 'whole', text, reasoning: this.#reasoning, calls };
  }

  #add({
    index,
    id = '',
    function: { name = '', arguments: given } = {},
    extra_content,
  }: z.infer<typeof pieceSchema>): void {
    const json = typeof given === 'string' ? given : given ? JSON.stringify(given) : '';
    let call = this.#calls.findLast((one) => index === undefined || one.index === index);
    // Some servers give every call the index 0, or none. Others repeat the name, or make up an id, for every piece.
    const mayBegin = json.trimStart().startsWith('{') || id !== call?.id;
    const isAnother = name && call?.name && (name !== call.name || (mayBegin && call.json && inputOf(call.json)));
    if (!call || isAnother) this.#calls.push((call = { index, id: '', name: '', json: '' }));
    call.id ||= id;
    call.name ||= name;
    call.extra ??= extra_content;
    call.json += json;
    this.#size += json.length;
    const field = this.#spokenField(call.name);
    if (field !== undefined) this.#say('reply', (call.follow ??= followField(field))(call.json));
  }

  #spokenField(tool: string): string | undefined {
    return this.tools.find(({ name }) => name === tool)?.spoken;
  }

  #say(channel: 'reply' | 'reasoning', text: string): void {
    if (text) this.onProgress({ type: 'model.text', channel, text });
  }
}
