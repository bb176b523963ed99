import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setupFailure } from '../../../src-shared/failure';
import type { Variables } from '../../base/environment';
import { findProgram } from '../freedesktop/files';
import { readSession, type Session } from '../freedesktop/session';
import keeper from './desktop.sh?raw';

const QUIT_SECONDS = 8;
const PACKAGE_OF = {
  Xvfb: 'xvfb',
  xauth: 'xauth',
  xprop: 'x11-utils',
  openbox: 'openbox',
  'dbus-daemon': 'dbus',
  mcookie: 'util-linux',
};
/** Secrets, and whatever would lead an application back to the desktop that OSCAR was started from. */
const WITHHELD =
  /^(OSCAR_|ANTHROPIC_|ELECTRON_|WAYLAND_|DBUS_(SESSION|STARTER)_|(AT_SPI_BUS_ADDRESS|SESSION_MANAGER|BASH_ENV|NO_AT_BRIDGE|GTK_A11Y)$)/;

interface DesktopOptions {
  /** The home folder of its applications. */
  home: string;
  /** What they inherit. It needs a PATH. */
  env: Variables;
  screen: { width: number; height: number };
  /** A folder that its applications write to. It waits for the last desktop on it, which may outlast a killed OSCAR. */
  profile?: string;
}

export interface PrivateDesktop {
  /** Whatever is started with this environment appears on the desktop, and ends with it. */
  env: Record<string, string>;
  /** Asks everything on it to end, and then makes it. Never rejects. */
  stop(): Promise<void>;
}

/** Fails with a `setup` Failure that names the missing packages. */
export async function checkPrograms(session: Session): Promise<void> {
  if (process.platform !== 'linux') {
    throw setupFailure('no-background-desktop', 'A background desktop needs Linux.', 'Use your own desktop.');
  }
  const needed = Object.entries(PACKAGE_OF);
  const found = await Promise.all(needed.map(([program]) => findProgram(session, program)));
  const missing = needed.filter((_, index) => !found[index]);
  if (missing.length === 0) return;
  throw setupFailure(
    'no-background-desktop',
    `A background desktop needs ${missing.map(([program]) => program).join(', ')}.`,
    `Install with: sudo apt install ${missing.map(([, name]) => name).join(' ')}`,
  );
}

/** An X desktop that nobody sees. It also ends when this process does, however that comes about. */
export async function startPrivateDesktop({
  home,
  env: base,
  screen,
  profile,
}: DesktopOptions): Promise<PrivateDesktop> {
  await checkPrograms(readSession(base));
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(base)) if (value !== undefined && !WITHHELD.test(name)) env[name] = value;
  env.HOME = home;
  const size = `${screen.width}x${screen.height}`;
  // Detached, so that Ctrl+C in a terminal does not end it before it has tidied up. Bash reads .bashrc on a socket.
  const child = spawn('bash', ['--norc', '-c', keeper, 'oscar-desktop', size, String(QUIT_SECONDS), profile ?? ''], {
    env,
    cwd: home,
    detached: true,
  });
  const complaint = text(child.stderr).catch(() => '');
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message)).on('exit', () => resolve(complaint));
  });
  const stop = async (): Promise<void> => {
    child.stdin.destroy();
    await ended;
  };
  for await (const line of createInterface({ input: child.stdout })) {
    if (line === '') return { env, stop };
    env[line.slice(0, line.indexOf('='))] = line.slice(line.indexOf('=') + 1);
  }
  throw setupFailure(
    'no-background-desktop',
    `The background desktop could not be started. ${(await ended).trim()}`.trim(),
    'Run "oscar doctor --device virtual".',
  );
}
