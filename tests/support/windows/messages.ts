import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';

/** JSON lines both ways, with bytes in base 64. Gives the way to send. */
export function exchange(socket: Socket, receive: (message: any) => void) {
  socket.setNoDelay();
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) =>
      receive(JSON.parse(line, (key, value) => (key === 'pixels' ? Buffer.from(value, 'base64') : value))),
    );
  const packed = (key: string, value: any) => (key === 'pixels' ? Buffer.from(value).toString('base64') : value);
  return (message: object) => void socket.write(`${JSON.stringify(message, packed)}\n`);
}
