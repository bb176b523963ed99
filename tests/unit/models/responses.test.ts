import { describe, expect, test } from 'vitest';
import type { ModelEvent } from '../../../src-main/ports/model';
import { chatError, type ChatScript, deltas, events } from '../../support/chat-server';
import * as reply from '../../support/model-server';
import { call, say, think } from '../../support/model-server';
import { act, chatWith, heard, OPENAI, picture, resultsOf, shot, text } from './talk';

const openAi = (script: ChatScript, reasons = true) =>
  chatWith(script, { openAi: { reasons }, apiKey: 'made-up-key' }, OPENAI);
const kinds = (input: { type?: string; role?: string }[]) => input.map(({ type, role }) => role ?? type).join(' ');
const never = new AbortController().signal;
const completed = (...output: object[]) => ({ type: 'response.completed', response: { status: 'completed', output } });
const clicking = { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'act', arguments: '{"code":"a"}' };

describe('the Responses API', () => {
  test.each(['', 'https://api.openai.com/v1', 'https://eu.api.openai.com/v1/responses'])(
    'is spoken from the start to "%s"',
    async (baseUrl) => {
      const { send, server } = await chatWith([act], { openAi: { reasons: true } }, { baseUrl });
      expect((await send('Go')).calls).toMatchObject([{ name: 'act', input: { code: 'click(1)' } }]);
      expect(server.visits).toEqual(['POST /v1/responses']);
    },
  );

  test('is taken up in the middle of a conversation, when a refusal names it', async () => {
    const only = chatError(404, 'This model is only supported in v1/responses and not in v1/chat/completions.');
    const { send, server } = await chatWith([[say('First.'), act], only, say('Done.')], { openAi: { reasons: false } });
    expect((await send([], resultsOf(await send('Go')))).text).toBe('Done.');
    expect(kinds(server.requests[2]?.sent.input)).toBe('user assistant function_call function_call_output');
  });

  test('is named when a server points to it and lacks it', async () => {
    const { send } = await chatWith([chatError(400, 'Please use /v1/responses instead.')]);
    await expect(send('Go')).rejects.toThrow('has no Responses API');
  });

  test("gets each reply's items back in order, with their reasoning and phase", async () => {
    const { send, server, progress } = await openAi([
      [think('Hm.'), say('I click 你好.'), act, act],
      say('Done.'),
      act,
    ]);
    await send([], resultsOf(await send('Go \ud83d')));
    await send('More');
    const { input } = server.requests[2]!.sent;
    expect(kinds(input)).toBe(
      'user reasoning assistant function_call function_call function_call_output function_call_output reasoning assistant user',
    );
    expect([input[2].phase, input[8].phase]).toEqual(['commentary', 'final_answer']);
    expect([heard(progress, 'reasoning'), heard(progress, 'reply')]).toEqual(['Hm.', 'I click 你好.Done.']);
  });

  test("keeps a tool's picture in its result, apart from the user's words", async () => {
    const { send, server } = await openAi([call('screenshot'), say('Done.')]);
    await send('Stop there.', resultsOf(await send([text('Go'), await shot(10)]), text('Seen.'), await shot(20)));
    const { sent, images } = server.requests[1]!;
    expect(images).toEqual([await picture(10), await picture(20)]);
    expect(sent.input.slice(-2)).toMatchObject([
      { output: [{ text: 'Seen.' }, { type: 'input_image' }] },
      { role: 'user', content: 'Stop there.' },
    ]);
  });

  test('streams the spoken field of a call', async () => {
    const { model } = await openAi([call('answer', { text: 'It is "half" past ten.' })]);
    const tool = { name: 'answer', description: 'Answers.', schema: { properties: {} }, spoken: 'text' };
    const progress: ModelEvent[] = [];
    await model
      .converse('', [tool])
      .send({ results: [], content: [text('When?')] }, never, (one) => progress.push(one));
    expect(heard(progress, 'reply')).toBe('It is "half" past ten.');
    expect(progress.length).toBeGreaterThan(2);
  });

  test('counts cached tokens apart', async () => {
    const usage = { input_tokens: 1000, cache_read_input_tokens: 600, cache_creation_input_tokens: 300 };
    const { send } = await openAi([reply.withUsage(act, usage)]);
    expect(await send('Go')).toMatchObject({
      usage: { inputTokens: 100, cacheReadTokens: 600, cacheWriteTokens: 300, outputTokens: 20 },
      cost: null,
    });
  });

  test('with a model that does not reason costs one refusal', async () => {
    const { send, server } = await openAi([act, say('Done.')], false);
    await send([], resultsOf(await send('Go')));
    expect([server.requests.length, server.refusals.length]).toEqual([2, 1]);
  });

  test('does without reasoning that the server cannot decrypt', async () => {
    const lost = chatError(400, 'The encrypted content for item rs_1 could not be verified.');
    const { send, server } = await openAi([act, lost, act, say('Done.')]);
    await send([], resultsOf(await send([], resultsOf(await send('Go')))));
    expect(kinds(server.requests[3]?.sent.input)).not.toContain('reasoning');
  });

  test('takes each item once, though a gateway gives it a new id in the last event', async () => {
    const items = [{ type: 'message', id: 'msg_1', content: [{ type: 'output_text', text: 'Once.' }] }, clicking];
    const done = items.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item }));
    const { send } = await openAi([
      events(...done, completed(...items.map((item) => ({ ...item, id: `${item.id}b` })))),
    ]);
    expect(await send('Go')).toMatchObject({ text: 'Once.', calls: [{ id: 'call_1' }] });
  });

  const sealed = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
  const written = '<tool_call>{"name":"act","arguments":{"code":"a"}}</tool_call>';
  const json = JSON.stringify(completed(clicking).response);
  test.each([
    ['only its last event', events(completed(clicking))],
    ['no stream', { ...chatError(200, ''), body: json }],
    [
      'no output in its last event',
      events({ type: 'response.output_item.done', output_index: 0, item: clicking }, completed()),
    ],
    [
      'a call that only its last event finishes',
      events(
        { type: 'response.output_item.done', output_index: 0, item: { ...sealed, encrypted_content: null } },
        { type: 'response.output_item.added', output_index: 1, item: { ...clicking, arguments: '' } },
        completed(clicking),
      ),
    ],
    ['reasoning that is not encrypted', events(completed({ ...sealed, encrypted_content: null }, clicking))],
    ['reasoning that nothing follows', events(completed(clicking, sealed))],
    ['no id for the call', events(completed({ ...clicking, call_id: '' }))],
    [
      'the call written as text',
      events(completed({ type: 'message', id: 'msg_1', content: [{ type: 'output_text', text: written }] })),
    ],
  ])('takes a response with %s, and can go on', async (_title, first) => {
    const { send, server } = await openAi([first, say('Done.')]);
    const answer = await send('Go');
    expect(answer.calls).toMatchObject([{ name: 'act', input: { code: 'a' } }]);
    await send([], resultsOf(answer));
    expect(kinds(server.requests[1]?.sent.input)).toBe('user function_call function_call_output');
  });
});

describe('a response that is not whole', () => {
  test.each([
    ['cut-off', 'at its limit', reply.cutOff(act)],
    [
      'cut-off',
      'for a new reason',
      events({ type: 'response.incomplete', response: { status: 'incomplete', output: [clicking] } }),
    ],
    ['refused', 'by the model', reply.refusal(say('No.'), act)],
    ['refused', 'by a filter', reply.stopWith('content_filter', act)],
    ['refused', 'by a policy', reply.streamError('bio_policy', act)],
    ['malformed', 'in its arguments', events(completed({ ...clicking, arguments: '{"code":' }))],
  ])('is %s %s, and stays out of the history', async (ending, _title, first) => {
    const { send, server } = await openAi([first, say('Yes.')]);
    expect(await send('Go')).toMatchObject({ ending, text: '', calls: [] });
    await send('Again');
    expect(kinds(server.requests[1]?.sent.input)).toBe('user');
  });

  test.each([
    ['Responses', OPENAI, reply.refusal(say('I cannot\nhelp with that.'))],
    ['Chat Completions', {}, deltas({ refusal: 'I cannot\nhelp' }, { refusal: ' with that.' })],
    ['a policy', OPENAI, events({ type: 'error', code: 'cyber_policy', message: 'I cannot help with that.' })],
  ])('keeps the words of a refusal from %s', async (_title, address, refusal) => {
    const { send } = await chatWith([refusal], { openAi: { reasons: false } }, address);
    expect(await send('Go')).toMatchObject({ ending: 'refused', refusal: { explanation: 'I cannot help with that.' } });
  });

  const wrong = call('act', { code: 'wrong' });
  const nested = (code: string, message: string) => events({ type: 'error', error: { type: code, code, message } });
  test.each([
    ['a broken connection', reply.cutStream(wrong), /broke off/],
    ['a stream that just ends', reply.unfinished(wrong), /broke off/],
    ['a failed response', reply.streamError('server_error', wrong), /It failed/],
    ['an error event', events({ type: 'error', code: null, message: 'Oops' }), /Oops/],
    ['a rate limit in the stream', nested('rate_limit_exceeded', 'Please try again in 2ms.'), /rate limit/],
  ])('after %s is asked for again', async (_title, fault, reason) => {
    const { send, retries } = await openAi([fault, act]);
    expect((await send('Go')).calls).toMatchObject([{ input: { code: 'click(1)' } }]);
    expect(retries()).toMatchObject([{ reason: expect.stringMatching(reason) }]);
  });

  test.each([
    ['billing', nested('insufficient_quota', 'You exceeded your current quota.')],
    ['request-too-large', nested('context_length_exceeded', 'Your input exceeds the context window of this model.')],
    ['request-refused', reply.streamError('invalid_image')],
    [
      'request-refused',
      events({ type: 'error', error: { type: 'invalid_request_error', code: null, message: 'No.' } }),
    ],
  ])('ends as %s at once', async (code, fault) => {
    await expect((await openAi([fault])).send('Go')).rejects.toMatchObject({ problem: { code } });
  });
});
