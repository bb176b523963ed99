import type OpenAI from 'openai';
import type { Content } from '../../../ports/model';
import { type Api, declare, type Message, partsOf } from '../api';
import type { Quirk } from '../dialect';
import { type Item, itemSchema, ResponseReader, textIn } from './response-reader';

type Input = OpenAI.Responses.ResponseInputItem;
type Part = OpenAI.Responses.ResponseInputText | OpenAI.Responses.ResponseInputImage;
type Said = Extract<Message, { role: 'assistant' }>;

export const RESPONSES: Api = {
  name: 'Responses API',
  url: (root) => `${root}/responses`,

  body: ({ system, tools, messages }, quirks): OpenAI.Responses.ResponseCreateParams => ({
    // Otherwise the server keeps each request, with its pictures of the screen.
    store: false,
    ...(!quirks.has('no-reasoning') && { include: ['reasoning.encrypted_content'] }),
    ...(system && { instructions: system }),
    input: messages.flatMap((message) => write(message, quirks)),
    // Strict mode, which is tried unless it is turned off, has no optional fields.
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', ...declare(tool), strict: false })) }),
  }),

  reader() {
    const reader = new ResponseReader();
    return (chunk) => reader.read(chunk);
  },
};

function write(message: Message, quirks: ReadonlySet<Quirk>): Input[] {
  if (message.role === 'assistant') return replay(message, quirks);
  if (message.role === 'user') return [{ type: 'message', role: 'user', content: contentOf(message.content) }];
  const output = contentOf([{ type: 'text', text: message.text }, ...message.pictures]);
  return [{ type: 'function_call_output', call_id: message.id, output }];
}

function contentOf(content: readonly Content[]): string | Part[] {
  return partsOf<Part>(
    content,
    (text) => ({ type: 'input_text', text }),
    (url) => ({ type: 'input_image', image_url: url, detail: 'auto' }),
  );
}

/**
 * Their ids tie reasoning to the items that follow it, and the server refuses either without the other. As it has
 * stored nothing, they go back together only if the reasoning came encrypted. Otherwise the rest goes without ids.
 */
function replay(said: Said, quirks: ReadonlySet<Quirk>): Input[] {
  const items = itemsOf(said);
  const thoughts = items.filter(({ type }) => type === 'reasoning');
  const isTied =
    !quirks.has('no-reasoning') && thoughts.length > 0 && thoughts.every((one) => one.id && one.encrypted_content);
  const calls = [...said.calls];
  return items.flatMap((item): Input[] => {
    const id = isTied ? item.id : undefined;
    if (item.type === 'reasoning') {
      const summary = (item.summary ?? []).map(({ text = '' }) => ({ type: 'summary_text' as const, text }));
      return id ? [{ type: 'reasoning', id, summary, encrypted_content: item.encrypted_content }] : [];
    }
    const call = item.type === 'function_call' && calls.shift();
    if (call)
      return [{ type: 'function_call', id, call_id: call.id, name: call.name, arguments: JSON.stringify(call.input) }];
    const text = textIn(item).toWellFormed();
    const message = { type: 'message', role: 'assistant', phase: item.phase } as const;
    if (!id) return text ? [{ ...message, content: text }] : [];
    return [{ ...message, id, status: 'completed', content: [{ type: 'output_text', text, annotations: [] }] }];
  });
}

/** A reply that came through another API, or whose call was written as text, has no items of its own. */
function itemsOf({ text, calls, memo }: Said): Item[] {
  const items = (memo.items ?? []).flatMap((item) => itemSchema.safeParse(item).data ?? []);
  while (items.at(-1)?.type === 'reasoning') items.pop();
  if (items.length > 0 && items.filter(({ type }) => type === 'function_call').length === calls.length) return items;
  return [{ type: 'message', content: [{ text }] }, ...calls.map((): Item => ({ type: 'function_call' }))];
}
