import { expect, onTestFinished, test, vi } from 'vitest';
import { Connections } from '../../src-main/devices/connections';
import { FakeDesktop } from '../support/fake-device';

const own = { XDG_RUNTIME_DIR: `/nonexistent/${process.pid}` };
const wayland = { ...own, XDG_SESSION_TYPE: 'wayland', WAYLAND_DISPLAY: 'wayland-0', DISPLAY: `:${process.pid}` };

function claim(env: Record<string, string | undefined>) {
  const connections = new Connections(env, '');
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
