import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';

const VERSION = 0x01000001;
const MAX_DATA = 256 * 1024;
/** The channels of the shell protocol. */
const [STDIN, STDOUT, STDERR, EXIT, CLOSE_STDIN] = [0, 1, 2, 3, 4];

export interface AdbdOptions {
  model: string;
  env: Record<string, string>;
  /** It asks for a key, and accepts none. */
  unauthorized?: boolean;
}

function packet(name: string, first: number, second: number, data: Buffer = Buffer.alloc(0)) {
  const header = Buffer.alloc(24);
  header.write(name);
  const sum = name === 'WRTE' ? 0 : data.reduce((total, byte) => total + byte, 0);
  for (const [at, value] of [first, second, data.length, sum, ~header.readUInt32LE(0) >>> 0].entries())
    header.writeUInt32LE(value, 4 + at * 4);
  return Buffer.concat([header, data]);
}

function framed(channel: number, data: Buffer) {
  const header = Buffer.from([channel, 0, 0, 0, 0]);
  header.writeUInt32LE(data.length, 1);
  return Buffer.concat([header, data]);
}

/** As adbd does when its client goes. */
function hangUp(child: ChildProcess) {
  if (child.exitCode === null && child.signalCode === null) child.kill('SIGHUP');
}

/** The phone's end of adb's protocol, on a loopback port. Commands run in mksh, which is Android's shell. */
export async function startAdbd({ model, env, unauthorized }: AdbdOptions) {
  const sockets = new Set<Socket>();
  const children = new Set<Promise<unknown>>();
  let isSilent = false;

  function open(socket: Socket, local: number, remote: number, service: string) {
    const [, kind, line] = /^(shell,v2[^:]*|exec):(.+)$/s.exec(service) ?? [];
    if (!line) return void socket.write(packet('CLSE', 0, remote));
    const child = spawn('/bin/mksh', ['-c', line], { env, cwd: env.TMPDIR });
    const closed = once(child, 'close');
    children.add(closed);
    const isFramed = kind !== 'exec';
    const queue: Buffer[] = [];
    let [isWaiting, isOver, received] = [false, false, Buffer.alloc(0)];
    const flush = () => {
      if (isWaiting) return;
      const data = queue.shift();
      isWaiting = Boolean(data) || isOver;
      if (isWaiting) socket.write(data ? packet('WRTE', local, remote, data) : packet('CLSE', local, remote));
    };
    const send = (channel: number) => (data: Buffer) => {
      queue.push(isFramed ? framed(channel, data) : data);
      flush();
    };
    child.stdin.on('error', () => {});
    child.stdout.on('data', send(STDOUT));
    child.stderr.on('data', send(STDERR));
    void closed.then(([status]) => {
      children.delete(closed);
      if (isFramed) queue.push(framed(EXIT, Buffer.from([status ?? 129])));
      isOver = true;
      flush();
    });
    socket.write(packet('OKAY', local, remote));
    return {
      hangUp: () => hangUp(child),
      acknowledged() {
        isWaiting = false;
        flush();
      },
      write(data: Buffer) {
        socket.write(packet('OKAY', local, remote));
        received = Buffer.concat([received, data]);
        while (received.length >= 5 && received.length >= 5 + received.readUInt32LE(1)) {
          const end = 5 + received.readUInt32LE(1);
          if (received[0] === STDIN) child.stdin.write(received.subarray(5, end));
          if (received[0] === CLOSE_STDIN) child.stdin.end();
          received = received.subarray(end);
        }
      },
    };
  }

  const server = createServer({ noDelay: true }, (socket) => {
    const streams = new Map<number, ReturnType<typeof open>>();
    let [pending, opened] = [Buffer.alloc(0), 0];
    const banner = `device::ro.product.name=standin;ro.product.model=${model};ro.product.device=standin;features=shell_v2,cmd`;
    const handle = (name: string, first: number, second: number, data: Buffer) => {
      if (unauthorized) {
        if (name === 'CNXN' || (name === 'AUTH' && first === 2)) socket.write(packet('AUTH', 1, 0, randomBytes(20)));
      } else if (name === 'CNXN') socket.write(packet('CNXN', VERSION, MAX_DATA, Buffer.from(banner)));
      else if (name === 'OPEN') streams.set(++opened, open(socket, opened, first, data.toString().replace(/\0$/, '')));
      else if (name === 'OKAY') streams.get(second)?.acknowledged();
      else if (name === 'WRTE') streams.get(second)?.write(data);
      else if (name === 'CLSE') {
        streams.get(second)?.hangUp();
        streams.delete(second);
      }
    };
    sockets.add(socket);
    socket.on('error', () => {});
    socket.on('close', () => streams.forEach((stream) => stream?.hangUp()));
    socket.on('data', (chunk) => {
      if (isSilent) return;
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= 24 && pending.length >= 24 + pending.readUInt32LE(12)) {
        const end = 24 + pending.readUInt32LE(12);
        const name = pending.toString('latin1', 0, 4);
        handle(name, pending.readUInt32LE(4), pending.readUInt32LE(8), pending.subarray(24, end));
        pending = pending.subarray(end);
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const goOffline = () => {
    isSilent = true;
    for (const socket of sockets) socket.destroy();
  };
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The connection breaks, and none is answered again. */
    goOffline,
    async stop() {
      goOffline();
      server.close();
      await Promise.all(children);
    },
  };
}
