import { Writable } from 'node:stream';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { harmless } from '../../../src-shared/escaping';
import type { Variables } from '../../base/environment';
import { createAssistant } from '../../index';
import { onStopSignal } from '../common/hotkeys';
import { type Flags, Session } from './session';
import { createServer } from './tools';
import { windowsFor } from './window-process';

/** `serveStdio` takes a transport's `onclose` for itself. */
class Wire extends StdioServerTransport {
  constructor(private readonly onEnd: () => void) {
    super(process.stdin, takeStdout());
  }

  override async close(): Promise<void> {
    await super.close();
    this.onEnd();
  }
}

/** Whatever else is printed from now on, as by a library in a worker, goes to standard error. */
function takeStdout(): Writable {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  return new Writable({ write: (chunk: Buffer, _encoding, done) => void write(chunk, done) });
}

/** Serves one client until it goes. Then any run has been stopped, and no key is down. */
export async function serveMcp(flags: Flags, variables: Variables): Promise<void> {
  const assistant = createAssistant(variables, 'model');
  const session = new Session(assistant, flags, windowsFor(variables));
  if (process.stdin.isTTY) process.stderr.write('This is for an MCP client to start. Ctrl+C ends it.\n');
  await new Promise<void>((end) => {
    const served = serveStdio(({ era }) => createServer(session, era), {
      transport: new Wire(end),
      onerror: ({ message }) => void process.stderr.write(`${harmless(message.slice(0, 500))}\n`),
    });
    // They stay caught, as a client that has closed the pipe soon sends one, while keys may still be down.
    onStopSignal(() => void served.close());
  });
  await session.close();
  await assistant.close();
  process.stdin.destroy();
}
