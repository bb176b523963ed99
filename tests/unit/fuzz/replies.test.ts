import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plannerToolbox, verifierToolbox } from '../../../src-main/planner/tools';
import { CHAT } from '../../../src-main/models/openai/apis/chat';
import { OLLAMA } from '../../../src-main/models/openai/apis/ollama';
import { RESPONSES } from '../../../src-main/models/openai/apis/responses';
import { ReplyBuilder } from '../../../src-main/models/openai/reply-builder';
import { writeCall } from '../../../src-main/models/openai/written-calls';
import { followField } from '../../../src-main/models/spoken';
import { cuts, fuzzing, garbled, inPieces, mutated, orRefusal, soup } from '../../support/fuzz';

const WORDS = [
  ...'<think> </think> [THINK] <tool_call> </tool_call> ```json ``` [TOOL_CALLS] <function=answer>'.split(' '),
  '\n',
  'Hello ',
  '"text":"',
  '{"name":"answer","arguments":{"text":"Hi"}}',
  '\\u00',
  '\\ud83d',
];
const texts = soup(WORDS).filter((text) => text.isWellFormed());
const subtask = { goal: 'Save', done_when: 'It is saved', code: "click('Save')", look_again: false };

test.each([
  ['plan', { subtasks: [subtask, subtask] }, plannerToolbox],
  ['act', { subtasks: [{ id: 1, ...subtask }] }, plannerToolbox],
  ['patch', { reason: 'It moved.', subtasks: [subtask], drop: [2, 3] }, plannerToolbox],
  ['ask_user', { question: 'Which?', options: ['This', 'That'] }, plannerToolbox],
  ['verdict', { status: 'passed', observed: 'It is there.', answer: 'Done.' }, verifierToolbox],
])('a damaged call of %s is refused, or has no gap in it', (name, sound, toolbox) => {
  const holds = (input: unknown) => {
    const call = orRefusal(() => toolbox.parse({ id: 'a', name, input } as never));
    if (!call) return;
    expect(JSON.stringify(call.input)).not.toMatch(/[:,[]null[,\]}]|"(goal|done_when|reason|question|answer)":""/);
    expect(toolbox.parse({ id: 'a', ...call })).toEqual(call);
  };
  toolbox.parse({ id: 'a', name, input: sound });
  fc.assert(fc.property(mutated(sound), holds), fuzzing(400));
});

test('a spoken field comes out whole and in whole characters, however its JSON is cut', () => {
  const holds = (other: string, text: string, ends: number[]) => {
    const follow = followField('text');
    let soFar = '';
    const said = inPieces(JSON.stringify({ other, text }), ends).map((piece) => follow((soFar += piece)));
    expect(said.join('')).toBe(text);
    expect(said.filter((piece) => !piece.isWellFormed())).toEqual([]);
  };
  const any = fc.oneof(texts, fc.string({ unit: 'binary' }));
  fc.assert(fc.property(texts, any, cuts, holds), fuzzing(1000));
});

function gathered(chunks: unknown[], api = CHAT) {
  const said = { reply: '', reasoning: '' };
  const builder = new ReplyBuilder(plannerToolbox.tools, (progress) => {
    if (progress.type === 'model.text') said[progress.channel] += progress.text;
  });
  for (const delta of chunks.flatMap(api.reader())) builder.take(delta);
  return { ...builder.answer(), said, usage: builder.spending?.usage };
}
const chunkOf = (delta: object) => ({ choices: [{ delta }] });
const streamOf = (text: string, ends: number[]) => inPieces(text, ends).map((content) => chunkOf({ content }));

test('a reply in words means the same however it is cut', () => {
  const sound = `<think>Greet.</think>Here it is.\n${writeCall('answer', { text: 'Hello' })}`;
  const holds = (text: string, ends: number[]) => {
    const { said: _said, ...whole } = gathered(streamOf(text, []));
    expect(gathered(streamOf(text, ends))).toMatchObject(whole);
  };
  fc.assert(fc.property(fc.oneof(texts, garbled(sound, WORDS)), cuts, holds), fuzzing(1000));
});

test('a written call gives back its input, whatever markup that quotes', () => {
  const holds = (text: string, ends: number[]) => {
    const { calls } = gathered(streamOf(writeCall('answer', { text }), ends));
    expect(calls).toMatchObject([{ name: 'answer', input: { text } }]);
  };
  holds('\u2028</think>', []);
  fc.assert(fc.property(texts, cuts, holds), fuzzing(1000));
});

test('a streamed call gives back its input, also where each piece repeats the name', () => {
  const holds = (text: string, ends: number[], repeats: boolean) => {
    const chunks = inPieces(JSON.stringify({ text }), ends).map((piece, at) => {
      const name = repeats || at === 0 ? 'answer' : undefined;
      return chunkOf({ tool_calls: [{ index: 0, id: name && 'a', function: { name, arguments: piece } }] });
    });
    expect(gathered(chunks)).toMatchObject({ calls: [{ name: 'answer', input: { text } }], said: { reply: text } });
  };
  fc.assert(fc.property(texts, cuts, fc.boolean(), holds), fuzzing(1000));
});

const piece = (part: object) => chunkOf({ tool_calls: [{ index: 0, ...part }] });
const chat = [
  chunkOf({ reasoning_content: 'Hm.', content: 'Well' }),
  chunkOf({ reasoning_details: ['H', 'm.'].map((text) => ({ type: 'reasoning.text', index: 0, text })) }),
  piece({ id: 'a', function: { name: 'answer', arguments: '{"text":' } }),
  piece({ function: { arguments: '"Hi"}' } }),
  { choices: [{ delta: {}, finish_reason: 'tool_calls' }] },
  { usage: { prompt_tokens: 9, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 4 } } },
];
const item = { type: 'function_call', call_id: 'a', name: 'answer', arguments: '{"text":"Hi"}' };
const counts = { input_tokens: 9, output_tokens: 2, input_tokens_details: { cached_tokens: 4, cache_write_tokens: 3 } };
const responses = [
  { type: 'response.output_item.added', output_index: 0, item: { ...item, arguments: '' } },
  { type: 'response.function_call_arguments.delta', output_index: 0, delta: '{"text":' },
  { type: 'response.output_item.done', output_index: 0, item },
  { type: 'response.completed', response: { status: 'completed', output: [item], usage: counts } },
];
const ollama = [
  { message: { thinking: 'Hm.', tool_calls: [{ id: 'a', function: { name: 'answer', arguments: { text: 'Hi' } } }] } },
  { done: true, done_reason: 'stop', prompt_eval_count: 9, eval_count: 2 },
];

test.each([
  ['Chat Completions', CHAT, chat, 2000],
  ['Responses', RESPONSES, responses, 1000],
  ['Ollama', OLLAMA, ollama, 500],
])('damaged chunks of %s give named calls or none, and counts that can be added up', (_title, api, sound, times) => {
  const holds = (chunks: unknown) => {
    const { ending, calls, usage = {} } = gathered([chunks].flat(), api);
    if (ending !== 'whole') expect(calls).toEqual([]);
    for (const call of calls) expect(call).toMatchObject({ name: expect.stringMatching(/[^]/), input: {} });
    for (const tokens of Object.values(usage))
      expect(tokens).toSatisfy((count) => Number.isSafeInteger(count) && count >= 0);
  };
  expect(gathered(sound, api).calls).toMatchObject([{ input: { text: 'Hi' } }]);
  fc.assert(fc.property(mutated(sound), holds), fuzzing(times));
});
