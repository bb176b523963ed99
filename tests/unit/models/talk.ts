import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { createAnthropicModel } from '../../../src-main/models/anthropic';
import type { Account } from '../../../src-main/models/account';
import type { Patience } from '../../../src-main/models/retries';
import { createOpenAiModel } from '../../../src-main/models/openai';
import type { Content, Model, ModelEvent, Reply, ToolResult } from '../../../src-main/ports/model';
import { DEFAULT_MODEL } from '../../../src-shared/settings';
import { CHAT_MODEL, type ChatScript, startChatServer, type Traits } from '../../support/chat-server';
import { call, startModelServer, type Script } from '../../support/model-server';

export const text = (words: string): Content => ({ type: 'text', text: words });

export function picture(width = 64, height = 48): Promise<Buffer> {
  return sharp({ create: { width, height, channels: 3, background: 'white' } })
    .jpeg()
    .toBuffer();
}

export const shot = async (width: number): Promise<Content> => ({ type: 'image', jpeg: await picture(width) });
export const resultsOf = ({ calls }: Reply, ...content: Content[]): ToolResult[] =>
  calls.map(({ id }) => ({ callId: id, status: 'ok', content }));
export const heard = (progress: ModelEvent[], channel: string): string =>
  progress.map((event) => (event.type === 'model.text' && event.channel === channel ? event.text : '')).join('');
export const act = call('act', { code: 'click(1)' });

export const OPENAI = { baseUrl: '' };
export const OPENROUTER = { baseUrl: 'https://openrouter.ai/api/v1' };
export const GEMINI = { baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai/' };

/**
 * A conversation with the strict server, which stands for Anthropic's own if `baseUrl` is empty.
 * The test fails if any of its requests breaks a rule.
 */
export async function talkTo(script: Script, account: Partial<Account> = {}, patience: Partial<Patience> = {}) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const fetch = account.baseUrl === '' ? server.asAnthropic : undefined;
  const model = createAnthropicModel(
    { apiKey: server.apiKey, baseUrl: server.url, model: DEFAULT_MODEL, fetch, ...account },
    { firstWaitMs: 1, ...patience },
  );
  return { server, ...conversationWith(model) };
}

/** The same with the strict Chat Completions server. It stands in for a vendor whose address is given. */
export async function chatWith(
  script: ChatScript,
  traits: Traits = {},
  account: Partial<Account> = {},
  patience: Partial<Patience> = {},
) {
  const server = await startChatServer(script, traits);
  const { baseUrl = server.url } = account;
  const fetch = server.fetchAs(new URL(baseUrl || 'https://api.openai.com').origin);
  const whole = { apiKey: traits.apiKey ?? '', baseUrl, model: CHAT_MODEL, fetch, ...account };
  const model = createOpenAiModel(whole, { firstWaitMs: 1, ...patience });
  return { server, account: whole, ...conversationWith(model) };
}

function conversationWith(model: Model) {
  const tool = { name: 'act', description: 'Runs code.', schema: { type: 'object', properties: { code: {} } } };
  const conversation = model.converse('You drive a desktop.', [tool]);
  const progress: ModelEvent[] = [];
  const send = (content: string | Content[], results: ToolResult[] = [], signal = new AbortController().signal) =>
    conversation.send({ results, content: typeof content === 'string' ? [text(content)] : content }, signal, (event) =>
      progress.push(event),
    );
  const retries = () => progress.filter((event) => event.type === 'model.retrying');
  return { model, send, progress, retries };
}
