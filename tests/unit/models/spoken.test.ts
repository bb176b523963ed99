import { expect, onTestFinished, test } from 'vitest';
import { createAnthropicModel } from '../../../src-main/models/anthropic';
import { MessageBuilder } from '../../../src-main/models/anthropic/message-builder';
import { call, startModelServer } from '../../support/model-server';

const tools = [{ name: 'verdict', description: 'Judges.', schema: { type: 'object' }, spoken: 'answer' }];
const input = {
  observed: 'It says ,"answer": "no"',
  answer: 'Saved "a\\b".\n你好 😀 and more words',
  status: 'passed',
};

test('the spoken field of a call streams as the reply, and no other field does', async () => {
  const server = await startModelServer([call('verdict', input)]);
  onTestFinished(() => server.close());
  const model = createAnthropicModel({ apiKey: server.apiKey, baseUrl: server.url, model: 'claude-opus-5-6' });
  const pieces: string[] = [];
  await model
    .converse('Judge.', tools)
    .send({ results: [], content: [{ type: 'text', text: 'Go.' }] }, new AbortController().signal, (progress) => {
      if (progress.type === 'model.text' && progress.channel === 'reply') pieces.push(progress.text);
    });
  expect(pieces.join('')).toBe(input.answer);
});

test('JSON that arrives a character at a time is never split inside an escape', () => {
  const pieces: string[] = [];
  const builder = new MessageBuilder(tools, (progress) => progress.type === 'model.text' && pieces.push(progress.text));
  builder.take({ type: 'content_block_start', content_block: { type: 'tool_use', name: 'verdict' } } as never);
  const json = JSON.stringify(input).replace('😀', '\\ud83d\\ude00');
  for (const partial_json of json.split(''))
    builder.take({ type: 'content_block_delta', delta: { type: 'input_json_delta', partial_json } } as never);
  expect(pieces).toEqual(Array.from(input.answer));
});
