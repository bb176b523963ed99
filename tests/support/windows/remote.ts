import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import path from 'node:path';
import { build } from 'vite';
import type { Device, Platform } from '../../../src-main/ports/device';
import { type Diagnosis, Failure } from '../../../src-shared/failure';
import { root } from '../desktop';
import { exchange } from './messages';
import type { probes } from './probes';
import type { Wine } from './wine';

type Later<T> = { [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<R> : never };
interface Own {
  diagnose(): Diagnosis[];
  connect(): Platform;
  close(): void;
  killHelpers(): void;
  crash(): void;
}
export type Remote = Awaited<ReturnType<typeof connectUnderWine>>;

/** The Windows device, running under Wine, as a device of this process. */
export async function connectUnderWine(wine: Wine) {
  // Inside the project, where it finds the packages and the built workers. A build empties its folder, so files
  // that run side by side each have their own.
  const outDir = path.join(root, `out/wine-${process.env.VITEST_POOL_ID}`);
  await build({
    configFile: false,
    logLevel: 'error',
    build: { ssr: path.join(import.meta.dirname, 'bridge.ts'), outDir },
  });
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const ended = wine.runNode(path.join(outDir, 'bridge.js'), [String((server.address() as AddressInfo).port)]);
  const died = ended.then(({ stderr }) => Promise.reject(new Error(`The process under Wine ended. ${stderr}`)));
  const [socket] = (await Promise.race([once(server, 'connection'), died]).finally(() => server.close())) as [Socket];

  const receivers = new Map<number, (message: any) => void>();
  const send = exchange(socket, (message) => receivers.get(message.id)?.(message));
  let lastId = 0;
  function call(part: string, name: string, args: unknown[]): unknown {
    const id = ++lastId;
    const signal = args.find((arg) => arg instanceof AbortSignal);
    const listener = args.find((arg) => typeof arg === 'function');
    const standIn = (arg: unknown) =>
      arg === signal ? { stand: 'signal' } : arg === listener ? { stand: 'listener' } : arg;
    send({ id, part, name, args: args.filter((arg) => arg !== undefined).map(standIn) });
    if (listener) {
      receivers.set(id, ({ event }) => listener(event));
      return () => void (receivers.delete(id), call('own', 'unsubscribe', [id]));
    }
    const abort = () => void call('own', 'abort', [id]);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    return new Promise((resolve, reject) =>
      receivers.set(id, ({ answer, error }) => {
        signal?.removeEventListener('abort', abort);
        if (!error) resolve(answer);
        else if (typeof error === 'string') reject(error.includes('AbortError') ? signal?.reason : new Error(error));
        else reject(new Failure(error.kind, error.code, error.message, error.remedy));
      }),
    );
  }
  const part = <T extends object>(name: string) =>
    new Proxy({} as T, {
      get: (_, method: string) => (method === 'then' ? undefined : (...args: unknown[]) => call(name, method, args)),
    });

  const own = part<Later<Own>>('own');
  const device: Device = {
    platform: await Promise.race([own.connect(), died]),
    screen: part('screen'),
    trees: part('trees'),
    input: part('input'),
    apps: part('apps'),
    async close() {
      await Promise.race([own.close(), ended]);
      socket.destroy();
      await ended;
    },
  };
  return { device, own, probes: part<Later<typeof probes>>('probes') };
}
