import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { root, startDesktop } from '../desktop';

const SERVER = path.join(root, 'tests/fixtures/osworld/server.py');

/** A throw-away desktop with a stand-in for OSWorld's server on it. The server ends with the desktop. */
export async function startMachine() {
  const desktop = await startDesktop({ screen: '1280x800' });
  const server = spawn('/usr/bin/python3', [SERVER], {
    // The system's Python is the one with Xlib and pyatspi.
    env: { ...desktop.env, PATH: `/usr/bin:${desktop.env.PATH}` },
    cwd: desktop.home,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [port] = await once(createInterface({ input: server.stdout }), 'line');
  return { ...desktop, server, port: Number(port), url: `http://127.0.0.1:${port}` };
}
