import type OpenAI from 'openai';
import { z } from 'zod';
import {
  type Api,
  cacheSchema,
  count,
  declare,
  type Delta,
  maybe,
  type Memo,
  type Message,
  partsOf,
  type Spending,
  usageOf,
  words,
} from '../api';
import type { Quirk } from '../dialect';
import { addDetail, isSigned, textIn } from './reasoning-details';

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
  reasoning_details: maybe(z.array(z.looseObject({}))),
  refusal: words,
  tool_calls: maybe(z.array(pieceSchema)),
});
const money = maybe(z.number().nonnegative());
const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: cacheSchema,
  cost: money,
  is_byok: maybe(z.boolean()),
  cost_details: maybe(z.object({ upstream_inference_cost: money })),
});
const chunkSchema = z.object({
  choices: maybe(z.array(z.object({ delta: maybe(deltaSchema), message: maybe(deltaSchema), finish_reason: words }))),
  usage: maybe(usageSchema),
  system_fingerprint: words,
});

export const CHAT: Api = {
  name: 'Chat Completions API',
  url: (root) => `${root}/chat/completions`,
  closingLine: /data: ?\[DONE\]\s*$/,

  body: ({ system, tools, messages }, quirks) => ({
    // OpenAI keeps a new account's requests unless told not to, and any gateway may lead there.
    ...(!quirks.has('no-store') && { store: false }),
    ...(!quirks.has('no-usage') && { stream_options: { include_usage: true } }),
    ...(quirks.has('no-compression') && { plugins: [{ id: 'context-compression', enabled: false }] }),
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.map((one) => write(one, quirks))],
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: declare(tool) })) }),
  }),

  reader() {
    const memo: Memo = {};
    return (chunk) => {
      const { choices: [choice] = [], usage, system_fingerprint } = chunkSchema.safeParse(chunk).data ?? {};
      const delta: z.infer<typeof deltaSchema> = choice?.delta ?? choice?.message ?? {};
      const { content = '', reasoning_details: details } = delta;
      const field = (['reasoning_content', 'reasoning'] as const).find((name) => delta[name]);
      memo.field ??= field;
      // Even an empty list is wanted back.
      if (details) memo.details = details.reduce(addDetail, memo.details ?? []);
      return [
        {
          text: typeof content === 'string' ? content : content.map((part) => part.text ?? '').join(''),
          reasoning: field ? delta[field] : details?.map(textIn).join(''),
          refusal: delta.refusal,
          pieces: delta.tool_calls?.map(({ index, id, function: called, extra_content: extra }) => ({
            index,
            id,
            name: called?.name,
            input: called?.arguments,
            extra,
          })),
          memo,
          spending: usage && spendingOf(usage),
          ending: endingOf(choice?.finish_reason),
          isFromOllama: system_fingerprint === 'fp_ollama',
        },
      ];
    };
  },
};

/** Calls count whatever the reason for finishing, since many servers say `stop` after them. */
function endingOf(reason: string | undefined): Delta['ending'] {
  if (!reason) return undefined;
  // These two are a server's own failure, and are tried again like a broken stream.
  if (['error', 'abort'].includes(reason)) throw new Error('The server gave up on the reply.');
  return reason === 'content_filter' ? 'refused' : /length|max_tokens/.test(reason) ? 'cut-off' : 'whole';
}

function spendingOf(counted: z.infer<typeof usageSchema>): Spending {
  const { prompt_tokens, completion_tokens, prompt_tokens_details, cost, is_byok, cost_details } = counted;
  // With the user's own key for the model's host, `cost` is only OpenRouter's fee.
  const upstream = is_byok ? cost_details?.upstream_inference_cost : 0;
  return {
    usage: usageOf(prompt_tokens, completion_tokens, prompt_tokens_details),
    cost: cost === undefined || upstream === undefined ? undefined : cost + upstream,
  };
}

function write(message: Message, quirks: ReadonlySet<Quirk>): OpenAI.ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.id, content: message.text };
  if (message.role === 'user') {
    const content = partsOf<OpenAI.ChatCompletionContentPart>(
      message.content,
      (text) => ({ type: 'text', text }),
      (url) => ({ type: 'image_url', image_url: { url } }),
    );
    return { role: 'user', content };
  }
  const toolCalls = message.calls.map(({ id, name, input, extra }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(input) },
    ...(extra ? { extra_content: extra } : {}),
  }));
  return {
    role: 'assistant',
    content: message.text.toWellFormed(),
    ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
    ...thoughtsOf(message.reasoning.toWellFormed(), message.memo, quirks),
  };
}

function thoughtsOf(reasoning: string, { field, details }: Memo, quirks: ReadonlySet<Quirk>): object {
  const isSignedOnly = quirks.has('signed-reasoning');
  const blocks = details && { reasoning_details: isSignedOnly ? details.filter(isSigned) : details };
  if (quirks.has('own-reasoning')) return { ...blocks, reasoning_content: reasoning };
  if (quirks.has('no-reasoning')) return {};
  // The blocks hold the text already.
  return blocks ?? (field && !isSignedOnly ? { [field]: reasoning } : {});
}
