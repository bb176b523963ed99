import { execFile, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startPrivateDesktop } from '../../../src-main/devices/virtual/private-desktop';
import { isRunning, processesWith } from '../../support/processes';

const screen = { width: 1024, height: 640 };

async function emptyHome() {
  const home = await mkdtemp(path.join(tmpdir(), 'a home '));
  onTestFinished(() => rm(home, { recursive: true, force: true }));
  return home;
}

test('a private desktop has the size and home asked for, no key, and leaves nothing running', async () => {
  const home = await emptyHome();
  const base = { PATH: process.env.PATH, OSCAR_API_KEY: 'made-up', WAYLAND_DISPLAY: 'wayland-9' };
  const desktop = await startPrivateDesktop({ home, env: base, screen });
  onTestFinished(() => desktop.stop());
  const { env } = desktop;
  expect((await promisify(execFile)('xdpyinfo', { env })).stdout).toContain('1024x640 pixels');
  expect(env.HOME).toBe(home);
  expect(Object.keys(env).filter((name) => name in base)).toEqual(['PATH']);

  // One that saves on the way out, for which it needs the display; one that is deaf; one with no environment.
  const script = `
    trap 'xdpyinfo > saved; exit' TERM
    (trap '' TERM; exec sleep 600) &
    env -i sleep 600 &
    echo $! > bare
    wait`;
  spawn('bash', ['-c', script], { env, cwd: home, detached: true, stdio: 'ignore' });
  const bare = () => readFile(path.join(home, 'bare'), 'utf8').then(Number, () => 0);
  await expect.poll(bare).toBeGreaterThan(0);

  await desktop.stop();
  expect(await readFile(path.join(home, 'saved'), 'utf8')).toContain('1024x640 pixels');
  expect(await processesWith(`HOME=${home}`)).toEqual([]);
  expect(await isRunning(await bare())).toBe(false);
  expect(existsSync(env.XDG_RUNTIME_DIR)).toBe(false);
});

test('missing programs are named with their packages', async () => {
  const home = await emptyHome();
  await expect(startPrivateDesktop({ home, env: { PATH: home }, screen })).rejects.toThrow(
    /needs Xvfb, .*sudo apt install xvfb xauth x11-utils openbox dbus/,
  );
});
