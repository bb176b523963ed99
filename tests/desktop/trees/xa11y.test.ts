import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { TreeReader } from '../../../src-main/devices/trees/native/tree-reader';
import type { WindowContext } from '../../../src-main/devices/trees/native/walk';
import { elementOf, loadLibrary, partOf } from '../../../src-main/devices/trees/native/ax/xa11y';
import { x11Driver } from '../../../src-main/devices/x11';
import type { Device, TreeNode } from '../../../src-main/ports/device';
import { centre } from '../../../src-shared/geometry';
import { type Desktop, startDesktop } from '../../support/desktop';
import { type Fixture, openFixture } from '../../support/toolkits';

// The walk that Windows and macOS share, with macOS's library, on the one system here where that runs.

const never = new AbortController().signal;
const flat = (node?: TreeNode): TreeNode[] => (node ? [node, ...node.children.flatMap(flat)] : []);
let desktop: Desktop;
let device: Device;
let fixture: Fixture;
let reader: TreeReader;
let context: WindowContext;

const read = async () => (await reader.read(context, 'showing')).tree;
async function named(role: string, name?: string) {
  let found: TreeNode | undefined;
  const find = async () =>
    flat((await read()).root).find((node) => node.role === role && node.name === (name ?? node.name));
  await expect.poll(async () => (found = await find())).toBeDefined();
  return found!;
}

beforeAll(async () => {
  desktop = await startDesktop();
  device = await x11Driver(desktop.env).connect();
  fixture = await openFixture(desktop, 'gtk3', { rows: 10 });
  for (const name of ['DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR']) vi.stubEnv(name, desktop.env[name]);
  const library = await loadLibrary();
  reader = new TreeReader({
    async rootOf(window) {
      const element = await elementOf(library, window, 1);
      return element && partOf(element, { scale: 1, refine: () => true });
    },
  });
  const shown = async () => (await device.screen.windows()).find(({ state }) => state === 'focused') ?? expect.fail();
  context = { window: await vi.waitFor(shown, { timeout: 90_000 }), popups: [], others: [] };
});
afterAll(async () => {
  await device?.close();
  await desktop?.stop();
});

test('finds controls where a click reaches them, and follows their states by key', async () => {
  const box = await named('checkbox', 'Subscribe');
  expect((await named('button', 'Delete')).states).toContain('disabled');
  await device.input.perform(
    { kind: 'click', point: centre(box.bounds), button: 'left', count: 1, holding: [] },
    never,
  );
  await expect.poll(() => fixture.last('Subscribe')).toBe(true);
  expect(box.states).not.toContain('checked');
  expect((await reader.refresh(context, box.key))?.states).toContain('checked');
});

test('focuses a field, reads it back, and sets a slider', async () => {
  const { key } = await named('textbox');
  expect(await reader.act(context, key, { kind: 'focus' })).toBe(true);
  await device.input.perform({ kind: 'type', text: 'Ada', into: 'field' }, never);
  await expect.poll(() => fixture.last('Name')).toBe('Ada');
  expect(await reader.text(context, key)).toEqual({ text: 'Ada', coverage: { kind: 'whole' } });
  expect(await reader.act(context, (await named('slider')).key, { kind: 'setValue', value: 7 })).toBe(true);
  await expect.poll(() => fixture.last('Volume')).toBe(7);
});

test('gives up on a frozen application, and reads it again once it wakes', async () => {
  const { key } = await named('button', 'Save');
  fixture.process.kill('SIGSTOP');
  onTestFinished(() => void fixture.process.kill('SIGCONT'));
  expect(await read()).toMatchObject({ absent: 'frozen' });
  fixture.process.kill('SIGCONT');
  expect((await named('button', 'Save')).key).toBe(key);
});
