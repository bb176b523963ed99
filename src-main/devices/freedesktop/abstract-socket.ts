import { Socket } from 'node:net';

const AF_UNIX = 1;
/** SOCK_STREAM, SOCK_NONBLOCK and SOCK_CLOEXEC. */
const KIND = 1 | 0o4000 | 0o2000000;

/** Connects to one of Linux's sockets that have a name and no file. Node 20 pads that name, which makes it another. */
export async function connectAbstract(name: string): Promise<Socket> {
  const libc = (await import('koffi')).default.load(null);
  const connect = libc.func('int connect(int, const void *, uint32_t)');
  const address = Buffer.concat([Buffer.from(Uint16Array.of(AF_UNIX).buffer), Buffer.from(`\0${name}`)]);
  const fd = libc.func('int socket(int, int, int)')(AF_UNIX, KIND, 0) as number;
  if (fd >= 0 && connect(fd, address, address.length) === 0) return new Socket({ fd, readable: true, writable: true });
  libc.func('int close(int)')(fd);
  throw new Error(`Nothing listens at "${name}".`);
}
