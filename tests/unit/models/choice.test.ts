import { describe, expect, test } from 'vitest';
import type { Variables } from '../../../src-main/base/environment';
import type { Settings } from '../../../src-shared/settings';
import { CHAT_MODEL, startChatServer } from '../../support/chat-server';
import { rehearsal, webPage } from '../../support/model-server';
import { choiceWith } from './choosing';

async function choosing(saved: Partial<Settings>, env: Variables = {}) {
  const { choice, ...stores } = await choiceWith(env, saved);
  /** Found with no request. */
  const key = () =>
    choice.pinned().then(
      ({ overrides }) => overrides.apiKey || undefined,
      () => undefined,
    );
  return { choice, key, ...stores };
}

const local = (baseUrl: string) => ({ provider: 'openai', baseUrl, model: CHAT_MODEL }) as const;

describe('the connection test', () => {
  test.each(['', '/', '/v1', '/v1/', '/v1/chat/completions'])(
    'passes with no key at an address that ends "%s"',
    async (end) => {
      const { url } = await startChatServer(rehearsal());
      const { choice } = await choosing(local(url + end));
      expect(await choice.test()).toEqual({ name: 'Model', status: 'ok', detail: `${CHAT_MODEL} answers.` });
    },
  );

  test.each([
    ['a wrong key', { apiKey: 'made-up-key' }, { apiKey: 'wrong-made-up-key' }, /did not accept the API key/],
    ['a missing key', { apiKey: 'made-up-key' }, {}, /wants an API key/],
    ['an unknown model', {}, { model: 'other' }, /no model named "other".*The server has small-local:8b/],
    ['no model', {}, { model: '' }, /No model is chosen.*The server has small-local:8b/],
    ['a model that cannot see', { maxImages: 0 }, {}, /does not take pictures.*Text only/],
    ['a web page', {}, {}, /answered with a web page/],
  ])('names %s', async (_title, traits, instead, words) => {
    const { url } = await startChatServer([webPage()], traits);
    const { status, detail, remedy } = await (await choosing(local(url))).choice.test(instead);
    expect([status, `${detail} ${remedy}`]).toEqual(['failed', expect.stringMatching(words)]);
    expect(`${detail} ${remedy}`).not.toContain('made-up-key');
  });

  test('gives the correction for a wrong path', async () => {
    const { url } = await startChatServer([]);
    expect((await (await choosing(local(`${url}/api`))).choice.test()).remedy).toContain(`it is ${url}/v1.`);
  });

  test.each([
    [4096, 'failed', '4,096 tokens, which is too small'],
    [8192, 'warning', '8,192 tokens'],
    [32_768, 'ok', `answers. ${CHAT_MODEL} has a context of 32,768`],
  ])('of Ollama with a context of %i is "%s"', async (context, status, words) => {
    const { url } = await startChatServer(rehearsal(), { ollama: { context } });
    const diagnosis = await (await choosing(local(url))).choice.test();
    expect(diagnosis).toMatchObject({ name: 'Model', status, detail: expect.stringContaining(words) });
  });

  test("goes through Ollama's own API though the provider is Anthropic", async () => {
    const baseUrl = 'http://ollama.test:11434';
    const server = await startChatServer(rehearsal(), { ollama: { context: 32_768 }, apiKey: 'ollama' });
    const saved = { ...local(baseUrl), provider: 'anthropic' } as const;
    const { choice } = await choiceWith(
      { OSCAR_API_KEY: 'ollama', OSCAR_BASE_URL: baseUrl },
      saved,
      server.fetchAs(baseUrl),
    );
    expect(await choice.test()).toEqual({ name: 'Model', status: 'ok', detail: expect.stringContaining('32,768') });
    expect(server.visits.filter((visit) => visit.startsWith('POST'))).toEqual(['POST /api/chat', 'POST /api/chat']);
  });

  test('warns of a picture that was dropped in silence', async () => {
    const { url } = await startChatServer(rehearsal('none'));
    expect(await (await choosing(local(url))).choice.test()).toMatchObject({ status: 'warning' });
  });
});

describe('a key', () => {
  test.each([
    ['', true],
    ['https://api.anthropic.com/v1/messages', true],
    ['API.anthropic.com:443', true],
    ['http://api.anthropic.com', false],
    ['https://api.anthropic.com:8443', false],
    ['https://api.anthropic.com.example', false],
    ['https://api.anthropic.com@gateway.example', false],
    ['https://gateway.example/api.anthropic.com', false],
    ['not an address', false],
  ])('in ANTHROPIC_API_KEY is for "%s": %s', async (baseUrl, expected) => {
    const { key } = await choosing({ baseUrl }, { ANTHROPIC_API_KEY: 'ambient' });
    expect(await key()).toBe(expected ? 'ambient' : undefined);
  });

  test('that was saved stays with its provider and address', async () => {
    const first = local('https://one.example/v1');
    const { choice, key, vault, settings } = await choosing(first);
    await vault.set(await choice.keyName(), 'for-one', 'memory');
    const others = [
      local('https://two.example'),
      local('http://one.example'),
      local(''),
      { ...first, provider: 'anthropic' as const },
    ];
    for (const other of others) {
      await settings.update(other);
      expect(await key()).toBeUndefined();
    }
    await settings.update(first);
    expect(await key()).toBe('for-one');
  });

  test('in the environment does not follow a choice made in the settings', async () => {
    const env = { OSCAR_API_KEY: 'own', ANTHROPIC_API_KEY: 'ambient', OPENAI_API_KEY: 'ambient' };
    const { url, requests } = await startChatServer(rehearsal());
    const { choice, key, settings } = await choosing({}, env);
    expect(await key()).toBe('own');
    await settings.update(local(''));
    expect(await key()).toBeUndefined();
    await settings.update(local(url));
    await choice.test();
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  });

  test('in the environment goes to the address that is named beside it', async () => {
    const { url } = await startChatServer(rehearsal(), { apiKey: 'own' });
    const env = { OSCAR_PROVIDER: 'openai', OSCAR_BASE_URL: url, OSCAR_MODEL: CHAT_MODEL, OSCAR_API_KEY: 'own' };
    expect(await (await choosing({}, env)).choice.test()).toMatchObject({ status: 'ok' });
  });
});

describe('the doctor', () => {
  test('names the model, its address and the unknown price', async () => {
    const { choice } = await choosing({ ...local('models.example'), pictures: 'none' });
    expect(await choice.diagnose()).toMatchObject([
      { status: 'ok', detail: `The model is ${CHAT_MODEL} at https://models.example, with text only.` },
      { status: 'ok', name: 'API key' },
      { status: 'warning', detail: expect.stringContaining('spending limit does not apply') },
    ]);
  });

  test.each(['OSCAR_PROVIDER', 'OSCAR_PICTURES'])('says what %s may be', async (variable) => {
    const { choice } = await choosing({}, { [variable]: 'other' });
    expect(await choice.diagnose()).toMatchObject([
      { status: 'failed', remedy: expect.stringMatching(/^Set it to "/) },
    ]);
  });
});
