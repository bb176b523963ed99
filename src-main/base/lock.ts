import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { codeOf } from './disk';

/** macOS's flag for opening a file under an exclusive lock. Node has no name for it. */
const O_EXLOCK = 0x20;

export type Unlock = () => Promise<void>;

/**
 * Takes this user's lock of that name, or gives undefined when it is held, by this process or another. The system
 * frees it when its process ends, so none is ever stale.
 */
export async function tryLock(name: string): Promise<Unlock | undefined> {
  const id = `oscar-${createHash('sha256').update(`${process.getuid?.()} ${name}`).digest('hex').slice(0, 32)}`;
  try {
    if (process.platform === 'darwin') return await lockFile(path.join(tmpdir(), id));
    return await occupy(process.platform === 'win32' ? `\\\\.\\pipe\\${id}` : `\0${id}`);
  } catch (error) {
    if (['EADDRINUSE', 'EAGAIN'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

function occupy(address: string): Promise<Unlock> {
  const server = createServer((socket) => socket.destroy()).unref();
  return new Promise((resolve, reject) => {
    server.on('error', reject).listen(address, () => resolve(() => new Promise((done) => server.close(() => done()))));
  });
}

async function lockFile(file: string): Promise<Unlock> {
  const handle = await open(file, constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK, 0o600);
  return () => handle.close();
}
