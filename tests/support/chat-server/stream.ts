import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { HttpReply, MessageReply } from '../model-server';

const FINISHES: Record<string, string> = { max_tokens: 'length', refusal: 'content_filter' };

const line = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
const chunk = (delta: object, finish: string | null = null): string =>
  line({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason: finish }] });
const pieces = (text: string): string[] => text.match(/[^]{1,7}/gu) ?? [];

/** Exactly these deltas, for a server that streams in a way of its own. */
export function deltas(...all: object[]): HttpReply {
  const body = `${all.map((delta) => chunk(delta)).join('')}${chunk({}, 'stop')}data: [DONE]\n\n`;
  return { type: 'http', status: 200, headers: { 'content-type': 'text/event-stream' }, body };
}

/** `promptTokens` is missing where no count was asked for. */
export async function streamReply(response: ServerResponse, reply: MessageReply, promptTokens?: number): Promise<void> {
  const { parts, stopReason = '', fault } = reply;
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(chunk({ role: 'assistant', content: null }));
  await reply.hold?.(new Promise((resolve) => response.once('close', resolve)));
  let index = -1;
  for (const part of parts) {
    if (part.type === 'text') for (const content of pieces(part.text)) response.write(chunk({ content }));
    else if (part.type === 'thinking') response.write(chunk({ reasoning_content: part.thinking }));
    else {
      const id = `call_${randomUUID().slice(0, 8)}`;
      response.write(chunk({ tool_calls: [{ index: ++index, id, type: 'function', function: { name: part.name } }] }));
      const json = JSON.stringify(part.input).slice(0, stopReason === 'max_tokens' ? -4 : undefined);
      for (const piece of pieces(json))
        response.write(chunk({ tool_calls: [{ index, function: { arguments: piece } }] }));
    }
  }
  if (fault?.type === 'reset') return void response.write('\n', () => response.destroy());
  if (fault) return void response.end(fault.type === 'error' ? line({ error: { message: fault.errorType } }) : '');
  response.write(chunk({}, FINISHES[stopReason] ?? (index < 0 ? 'stop' : 'tool_calls')));
  const usage = { prompt_tokens: reply.usage?.input_tokens ?? promptTokens, completion_tokens: 20 };
  response.end(`${promptTokens === undefined ? '' : line({ choices: [], usage })}data: [DONE]\n\n`);
}
