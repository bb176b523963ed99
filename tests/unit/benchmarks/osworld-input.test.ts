import { expect, test, vi } from 'vitest';
import { RemoteInput } from '../../../src-main/devices/osworld/input';
import { Server } from '../../../src-main/devices/osworld/server';
import type { Screen } from '../../../src-main/ports/device';

test.each([false, true])('a short text is keyed unless it is to be pasted (asPaste: %s)', async (asPaste) => {
  const server = new Server('machine.invalid');
  const run = vi.spyOn(server, 'run').mockResolvedValue(true);
  const screen = { windows: async () => [] } as unknown as Screen;
  const input = new RemoteInput(server, screen, () => {});
  await input.perform({ kind: 'type', text: 'f(x', into: 'field', asPaste }, new AbortController().signal);
  expect(run.mock.calls[0]![1]).toMatchObject({ operation: 'write', text: 'f(x', may_key: !asPaste });
});
