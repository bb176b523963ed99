import { isImage } from '../../../ports/model';
import { z } from 'zod';
import { homeOf } from '../address';
import { type Api, base64, count, declare, joined, maybe, type Message, usageOf, words } from '../api';

const callSchema = z.object({
  id: words,
  function: z.object({ index: count, name: words, arguments: z.unknown().optional() }),
});
const chunkSchema = z.object({
  message: maybe(z.object({ content: words, thinking: words, tool_calls: maybe(z.array(callSchema)) })),
  done: maybe(z.boolean()),
  done_reason: words,
  prompt_eval_count: count,
  eval_count: count,
});

/**
 * Ollama's own API. Through OpenAI's it drops the oldest messages that do not fit, with the instruction, and answers as
 * if nothing had happened. Only here can that be forbidden.
 */
export const OLLAMA: Api = {
  name: 'chat API',
  url: (root) => `${homeOf(root)}/api/chat`,

  body: ({ system, tools, messages }) => ({
    truncate: false,
    // Nor may it drop the start of the prompt to make room for the reply.
    shift: false,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.flatMap(write)],
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: declare(tool) })) }),
  }),

  reader: () => (chunk) => {
    const { message, done, done_reason, prompt_eval_count, eval_count } = chunkSchema.safeParse(chunk).data ?? {};
    const pieces = message?.tool_calls?.map(({ id, function: { index, name, arguments: input } }) => ({
      index,
      id,
      name,
      input,
    }));
    const said = { text: message?.content, reasoning: message?.thinking, pieces };
    if (!done) return [said];
    const spending = { usage: usageOf(prompt_eval_count, eval_count) };
    return [{ ...said, spending, ending: done_reason === 'length' ? 'cut-off' : 'whole' }];
  },
};

function write(message: Message): object[] {
  if (message.role === 'tool')
    return [{ role: 'tool', content: message.text, tool_name: message.name, tool_call_id: message.id }];
  if (message.role === 'user') {
    if (!message.content.some(isImage)) return [{ role: 'user', content: joined(message.content) }];
    // A message's pictures all stand before its text, so only with one each do they stay beside their captions.
    return message.content.map((part) =>
      isImage(part)
        ? { role: 'user', content: '', images: [base64(part.jpeg)] }
        : { role: 'user', content: joined([part]) },
    );
  }
  const calls = message.calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
  return [
    {
      role: 'assistant',
      content: message.text.toWellFormed(),
      ...(message.reasoning && { thinking: message.reasoning.toWellFormed() }),
      ...(calls.length > 0 && { tool_calls: calls }),
    },
  ];
}
