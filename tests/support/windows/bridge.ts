// Runs in Windows's Node under Wine: the real device, called from the test over a loopback socket.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { connect } from 'node:net';
import { windowsDriver } from '../../../src-main/devices/windows';
import type { Device } from '../../../src-main/ports/device';
import { Failure } from '../../../src-shared/failure';
import { exchange } from './messages';
import { probes } from './probes';

const helpers: ChildProcess[] = [];
subscribe('child_process', (message) => void helpers.push((message as { process: ChildProcess }).process));

const driver = windowsDriver(process.env);
let device: Device;
const aborts = new Map<number, AbortController>();
const stops = new Map<number, () => void>();
const own = {
  diagnose: () => driver.diagnose(),
  connect: async () => (device = await driver.connect()).platform,
  close: () => device.close(),
  killHelpers: () => helpers.splice(0).forEach((helper) => helper.kill()),
  /** Ends this process as a crash would. */
  crash: () => process.kill(process.pid),
  abort: (id: number) => aborts.get(id)?.abort(),
  unsubscribe: (id: number) => stops.get(id)?.(),
};

const socket = connect(Number(process.argv[2]), '127.0.0.1').on('close', () => process.exit());
const send = exchange(socket, ({ id, part, name, args }) => {
  const abort = new AbortController();
  aborts.set(id, abort);
  const given = args.map((arg: { stand?: string }) =>
    arg?.stand === 'signal' ? abort.signal : arg?.stand === 'listener' ? (event: unknown) => send({ id, event }) : arg,
  );
  const target = { own, probes, ...device }[part as 'own'] as Record<string, (...args: unknown[]) => unknown>;
  new Promise((resolve) => resolve(target[name]!(...given)))
    .then((answer) => (typeof answer === 'function' ? stops.set(id, answer as () => void) : send({ id, answer })))
    .catch((error) => send({ id, error: error instanceof Failure ? error.problem : String(error?.stack) }))
    .finally(() => aborts.delete(id));
});
