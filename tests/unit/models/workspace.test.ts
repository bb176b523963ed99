import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rehearsal, startModelServer } from '../../support/model-server';
import { choiceWith } from './choosing';

async function serving(workspaces = ['wrkspc_a', 'wrkspc_b']) {
  const server = await startModelServer(rehearsal(), { workspaces });
  onTestFinished(() => server.close());
  const named = () => server.requests.map(({ headers }) => headers['anthropic-workspace-id']);
  return { ...server, named, env: { OSCAR_BASE_URL: server.url, OSCAR_API_KEY: server.apiKey } };
}

test.each([
  ['the settings', {}, 'wrkspc_a'],
  ['the variable, before the settings', { OSCAR_WORKSPACE_ID: ' wrkspc_b\n' }, 'wrkspc_b'],
])('a key of several workspaces works with the one in %s', async (_title, env, id) => {
  const { apiKey, asAnthropic, named } = await serving();
  const { choice } = await choiceWith({ OSCAR_API_KEY: apiKey, ...env }, { workspaceId: 'wrkspc_a' }, asAnthropic);
  expect(await choice.test()).toMatchObject({ status: 'ok' });
  expect(named()).toEqual([id, id]);
});

test('an empty one is not sent', async () => {
  const { env, named } = await serving(['wrkspc_a']);
  const { choice } = await choiceWith({ ...env, OSCAR_WORKSPACE_ID: ' ' });
  expect(await choice.test()).toMatchObject({ status: 'ok' });
  expect(named()).toEqual([undefined, undefined]);
});

test.each([
  ['', /not tied to one workspace/],
  ['Marketing', /did not accept the workspace/],
  ['wrkspc_other', /did not accept the workspace/],
  ['wrkspc_a b', /holds a space/],
])('with the workspace "%s", the advice is about the workspace', async (OSCAR_WORKSPACE_ID, detail) => {
  const { choice } = await choiceWith({ ...(await serving()).env, OSCAR_WORKSPACE_ID });
  expect(await choice.test()).toMatchObject({
    status: 'failed',
    detail: expect.stringMatching(detail),
    remedy: expect.stringContaining('OSCAR_WORKSPACE_ID'),
  });
});

const saved = { workspaceId: 'wrkspc_a', workspaceAddress: 'one.example' };
const variable = { OSCAR_WORKSPACE_ID: 'wrkspc_b' };

test.each([
  [{ ...saved, baseUrl: 'https://one.example/v1' }, {}, 'wrkspc_a'],
  [{ ...saved, baseUrl: 'http://one.example' }, {}, ''],
  [{ ...saved, baseUrl: 'not an address' }, {}, ''],
  [saved, {}, ''],
  [{ ...saved, baseUrl: 'one.example', provider: 'openai' as const }, {}, ''],
  [{ ...saved, baseUrl: 'one.example' }, { OSCAR_BASE_URL: 'two.example' }, ''],
  [{ ...saved, baseUrl: 'one.example' }, variable, 'wrkspc_a'],
  [{ baseUrl: 'one.example' }, variable, ''],
  [{ baseUrl: 'one.example' }, { ...variable, OSCAR_BASE_URL: 'two.example' }, 'wrkspc_b'],
])('it stays with its address: %j under %j gives "%s"', async (settings, env, id) => {
  expect((await (await choiceWith(env, settings)).choice.settings()).workspaceId).toBe(id);
});

test('it does not follow a test of another address', async () => {
  const { url, apiKey, named } = await serving(['wrkspc_a']);
  const { choice } = await choiceWith(variable);
  await choice.test({ baseUrl: url, apiKey });
  expect(named()).toEqual([undefined, undefined]);
});

test("an evaluation's own home gets it", async () => {
  const { env, url, named } = await serving();
  const { choice } = await choiceWith(env, { workspaceId: 'wrkspc_b', workspaceAddress: url });
  await (await choiceWith({}, {}, undefined, (await choice.pinned()).overrides)).choice.test();
  expect(named()).toEqual(['wrkspc_b', 'wrkspc_b']);
});

test('a settings file with a key of its own about workspaces opens', async () => {
  const { home, settings } = await choiceWith({});
  await writeFile(path.join(home, 'settings.json'), '{ "version": 1, "workspace": "office", "worksheets": 2 }');
  expect((await settings.load()).problem).toBeUndefined();
});
