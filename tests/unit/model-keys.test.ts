import { expect, test } from 'vitest';
import type { Assistant } from '../../src-main/ports/assistant';
import { API_KEY } from '../../src-main/ports/storage';
import { scriptReference } from '../../src-main/assistant/script-reference';
import { FakeDesktop } from '../support/fake-device';
import { scratchStorage } from './storage/scratch';

test("another program is told the names of the user's secrets, and of no model's key", async () => {
  const { vault } = await scratchStorage();
  for (const name of [API_KEY, `${API_KEY}:openai:https://models.example.com`, 'shop'])
    await vault.set(name, 'made-up', 'file');
  const assistant = { vault, device: async () => new FakeDesktop().device('/') } as unknown as Assistant;
  expect(await scriptReference(assistant)).toContain(`The user's secrets are named ["shop"].`);
});
