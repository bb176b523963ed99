import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { until } from '../until';
import { startAdbd } from './adbd';
import { installApps } from './apps';
import { type Faults, type Program, programsOf } from './programs';
import { ADB_KEYBOARD, System } from './system';

export interface PhoneOptions {
  model?: string;
  /** The API level. */
  level?: number;
  hasAdbKeyboard?: boolean;
  unauthorized?: boolean;
}

export type StandInPhone = Awaited<ReturnType<Awaited<ReturnType<typeof startAndroid>>['plugIn']>>;

const located = (name: string) => execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();

/** Each of the phone's own programs hands its arguments to this process, and prints the answer. */
const FORWARDER = `#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/$PHONE_PORT
printf '%s\\0' $# "\${0##*/}" "$@" >&3
exec cat <&3
`;

async function startPhone(folder: string, options: PhoneOptions) {
  const { model = 'Stand-in', level = 34, hasAdbKeyboard, unauthorized } = options;
  const system = new System(level);
  const received = installApps(system);
  if (hasAdbKeyboard) system.keyboards.installed.push(ADB_KEYBOARD);
  const faults: Faults = {};
  const programs = programsOf(system, faults);
  /** Every program that was run, with its arguments. */
  const calls: string[][] = [];

  const server = createServer((socket) => {
    let sent = Buffer.alloc(0);
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      sent = Buffer.concat([sent, chunk]);
      const [count, name = '', ...args] = sent.toString().split('\0').slice(0, -1);
      if (name === '' || args.length < Number(count)) return;
      calls.push([name, ...args]);
      void Promise.resolve(programs[name]!(args)).then((output) => socket.end(output));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const [bin, temporary] = [path.join(folder, 'bin'), path.join(folder, 'tmp')];
  for (const one of [bin, temporary]) mkdirSync(one);
  for (const name of Object.keys(programs)) writeFileSync(path.join(bin, name), FORWARDER, { mode: 0o755 });
  for (const name of ['cat', 'grep', 'gzip', 'rm', 'sleep']) symlinkSync(located(name), path.join(bin, name));
  symlinkSync(located('mksh'), path.join(bin, 'sh'));
  const env = {
    PATH: bin,
    HOME: temporary,
    TMPDIR: temporary,
    PHONE_PORT: `${(server.address() as AddressInfo).port}`,
  };
  const adbd = await startAdbd({ model, env, unauthorized });
  return {
    ...received,
    serial: adbd.address,
    system,
    faults,
    calls,
    temporary,
    goOffline: adbd.goOffline,
    /** Puts a test's own work around one of the programs. */
    wrap(name: string, around: (args: string[], original: Program) => ReturnType<Program>) {
      const original = programs[name]!;
      programs[name] = (args) => around(args, original);
    },
    stop: () => adbd.stop().finally(() => server.close()),
  };
}

/** The real adb, with a server of its own that looks for no emulator, USB device or phone on the network. */
export async function startAndroid() {
  const home = mkdtempSync(path.join(tmpdir(), 'android-'));
  const socket = path.join(home, 'adb');
  /** Add these to any environment, and its adb sees only the phones that are plugged in here. */
  const adbEnv = {
    ADB: located('adb'),
    ADB_SERVER_SOCKET: `localfilesystem:${socket}`,
    ADB_EMU: '0',
    ADB_USB: '0',
    ADB_MDNS: '0',
    ADB_LOCAL_TRANSPORT_MAX_PORT: '1',
  };
  const env = { PATH: process.env.PATH!, HOME: home, TMPDIR: home, LANG: 'C.UTF-8', ...adbEnv };
  const server = spawn(env.ADB, ['nodaemon', 'server'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  await until(() => existsSync(socket));
  const adb = async (...args: string[]) => (await promisify(execFile)(env.ADB, args, { env })).stdout;
  const phones: { stop(): Promise<void> }[] = [];
  return {
    /** A whole environment, with an empty home folder and no desktop. */
    env,
    adbEnv,
    async plugIn(options: PhoneOptions = {}) {
      const phone = await startPhone(mkdtempSync(path.join(home, '.phone-')), options);
      phones.push(phone);
      await adb('connect', phone.serial).catch(() => {});
      const line = `${phone.serial}\t${options.unauthorized ? 'unauthorized' : 'device'}`;
      await until(async () => (await adb('devices')).includes(line));
      return { ...phone, unplug: () => adb('disconnect', phone.serial) };
    },
    async stop() {
      server.kill('SIGKILL');
      await exited;
      await Promise.all(phones.map((phone) => phone.stop()));
      rmSync(home, { recursive: true, force: true });
    },
  };
}
