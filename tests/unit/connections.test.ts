import { expect, onTestFinished, test, vi } from 'vitest';
import { Connections } from '../../src-main/devices/connections';
import { FakeDesktop } from '../support/fake-device';

const own = { XDG_RUNTIME_DIR: `/nonexistent/${process.pid}` };
const wayland = { ...own, XDG_SESSION_TYPE: 'wayland', WAYLAND_DISPLAY: 'wayland-0', DISPLAY: `:${process.pid}` };

function claim(env: Record<string, string | undefined>) {
  const connections = new Connections({ variables: env, dataFolder: '' });
  vi.spyOn(connections, 'get').mockResolvedValue(new FakeDesktop().device('/'));
  return connections.claim('desktop').then(({ release }) => onTestFinished(release));
}

test.each([undefined, 'tty'])(
  'a Wayland desktop has one lock, also where the type of the session is %s',
  async (type) => {
    await claim(wayland);
    await expect(claim({ ...wayland, XDG_SESSION_TYPE: type })).rejects.toThrow('Another run is using this desktop');
  },
);

test('an X11 session inside a Wayland one is another desktop', async () => {
  await claim(wayland);
  await expect(claim({ ...wayland, XDG_SESSION_TYPE: 'x11' })).resolves.toBeUndefined();
});

test.each(['tablet', 'desktop:1', 'android:', 'osworld', 'raw:', ''])('%j is no device', async (id) => {
  await expect(new Connections({ variables: own, dataFolder: '' }).claim(id)).rejects.toThrow(
    `There is no device "${id}". Give desktop, virtual, android, android:SERIAL, osworld:URL or raw:FILE.`,
  );
});

test('a device without a self-test names those that have one', () => {
  expect(() => new Connections({ variables: own, dataFolder: '' }).selfTestOf('virtual')).toThrow(
    'There is no self-test for virtual. Give desktop or android.',
  );
});
