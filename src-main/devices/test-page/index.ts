import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { setupFailure } from '../../../src-shared/failure';
import { pointSchema } from '../../../src-shared/geometry';
import { clock } from '../../base/clock';
import { type Variables, withoutOwn } from '../../base/environment';
import { Progress } from '../../base/progress';
import type { TestPage } from '../../ports/parts';
import html from './page.html?raw';
import { type Program, programsFor } from './programs';

const START_MS = 60_000;
const POLL_MS = 50;
const QUIT_MS = 3000;

const receivedSchema = z.object({
  serial: z.number(),
  clicks: z.number(),
  moves: z.number(),
  text: z.string(),
  hasFocus: z.boolean(),
  pointer: pointSchema.optional(),
});

/** Shows the self-test's window on a desktop. */
export async function openPage(env: Variables): Promise<TestPage> {
  const token = randomBytes(16).toString('hex');
  let received = { serial: 0, clicks: 0, moves: 0, text: '', hasFocus: false };
  const server = createServer((request, response) => {
    if (request.url !== `/${token}`) return void response.writeHead(404).end();
    if (request.method !== 'POST') return void response.setHeader('content-type', 'text/html').end(html);
    json(request)
      .then((body) => receivedSchema.parse(body))
      .then(
        (report) => {
          // Reports can overtake each other.
          if (report.serial > received.serial) received = report;
          response.end();
        },
        () => response.writeHead(400).end(),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}`;
  const stopServing = (): void => server.close().closeAllConnections();

  const troubles: string[] = [];
  for (const program of programsFor(env)) {
    const running = await start(program, url, env);
    await Progress.within(START_MS).until(() => received.serial > 0 || running.ending() !== undefined, POLL_MS);
    if (received.serial > 0)
      return { mark: token.slice(0, 6), received: () => received, close: () => running.end().finally(stopServing) };
    troubles.push(`${path.basename(program.file)} ${running.ending() ?? 'showed no page'}`);
    await running.end();
  }
  stopServing();
  const message = `No window could be opened: ${troubles.join('; ') || 'there is no Electron, Chrome, Chromium or Edge'}.`;
  throw setupFailure('no-window', message, 'Run npm start once, or install one of those browsers.');
}

async function start(
  program: Program,
  url: string,
  env: Variables,
): Promise<{ ending(): string | undefined; end(): Promise<void> }> {
  const profile = await mkdtemp(path.join(env.TMPDIR ?? tmpdir(), 'oscar-self-test-'));
  const child = spawn(program.file, program.args(url, profile), {
    env: { ...withoutOwn(env), ACCESSIBILITY_ENABLED: '1' },
    stdio: 'ignore',
  });
  let ending: string | undefined;
  const ended = once(child, 'exit').then(
    ([status, signal]) => (ending = `ended with ${status ?? signal}`),
    () => (ending = 'could not be started'),
  );
  return {
    ending: () => ending,
    async end() {
      const timer = clock.after(QUIT_MS, () => child.kill('SIGKILL'));
      child.kill();
      await ended;
      timer.cancel();
      // Its helper processes go on writing for a moment.
      await rm(profile, { recursive: true, force: true, maxRetries: 10 }).catch(() => {});
    },
  };
}
