import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Failure, type FailureCode, setupFailure } from '../../../src-shared/failure';
import { clock } from '../../base/clock';
import type { Variables } from '../../base/environment';

interface Output {
  stdout: Buffer;
  stderr: string;
  /** Null when it was ended. */
  status: number | null;
}

interface AttachedPhone {
  serial: string;
  /** `device` when it can be driven. */
  state: string;
  model?: string;
}

/** Runs the adb program. An abort or a time-out ends it, and it then resolves with what there is. */
export type Adb = (args: readonly string[], options?: { input?: string; signal?: AbortSignal }) => Promise<Output>;

const TIMEOUT_MS = 30_000;

function executableIn(env: Variables): string {
  if (env.ADB) return env.ADB;
  const name = process.platform === 'win32' ? 'adb.exe' : 'adb';
  const kits = [
    env.ANDROID_HOME,
    env.ANDROID_SDK_ROOT,
    env.LOCALAPPDATA && path.join(env.LOCALAPPDATA, 'Android/Sdk'),
    env.HOME && path.join(env.HOME, 'Android/Sdk'),
    env.HOME && path.join(env.HOME, 'Library/Android/sdk'),
  ];
  // The one on the path comes first: two versions of adb keep ending each other's server.
  const folders = [
    ...(env.PATH ?? env.Path ?? '').split(path.delimiter),
    ...kits.map((kit) => (kit ? path.join(kit, 'platform-tools') : '')),
  ];
  const files = folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, name));
  return files.find((file) => existsSync(file)) ?? name;
}

export function adbIn(env: Variables): Adb {
  const executable = executableIn(env);
  // The first call starts adb's server, which outlives OSCAR and has no use for its key.
  const passed = Object.fromEntries(Object.entries(env).filter(([name]) => !/^(OSCAR|ANTHROPIC)_/.test(name)));
  return (args, { input = '', signal } = {}) =>
    new Promise((resolve, reject) => {
      const child = spawn(executable, args, { env: passed, windowsHide: true });
      const chunks: Buffer[] = [];
      let stderr = '';
      const end = (): void => void child.kill('SIGKILL');
      const timer = clock.after(TIMEOUT_MS, end);
      signal?.addEventListener('abort', end);
      child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
      child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
      child.stdin.on('error', () => {}).end(input);
      child.on('error', ({ message }) => reject(missing(message)));
      child.on('close', (status) => {
        timer.cancel();
        signal?.removeEventListener('abort', end);
        resolve({ stdout: Buffer.concat(chunks), stderr: stderr.trim(), status });
      });
    });
}

function missing(reason: string): Failure {
  const remedy =
    "Install Android's platform tools (sudo apt install adb, brew install android-platform-tools or winget install Google.PlatformTools), or name the program in the variable ADB.";
  return setupFailure('no-adb', `The adb program cannot be started: ${reason}.`, remedy);
}

export async function listAttached(adb: Adb): Promise<AttachedPhone[]> {
  const { stdout, stderr, status } = await adb(['devices', '-l']);
  if (status === 0) return parseListing(stdout.toString());
  const message = `adb cannot list devices: ${stderr.split('\n').at(-1) || 'it does not answer'}.`;
  throw setupFailure('adb-broken', message, 'Run adb kill-server, and try again.');
}

export function parseListing(text: string): AttachedPhone[] {
  // The name of a phone that was found over Wi-Fi can hold a space.
  const row =
    /^(\S.*?)\s+(device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|recovery|sideload|rescue)\b(?! ?:)(.*)$/gm;
  return Array.from(text.matchAll(row), ([, serial = '', state = '', rest = '']) => ({
    serial,
    state,
    model: /\bmodel:(\S+)/.exec(rest)?.[1]?.replaceAll('_', ' '),
  }));
}

/** Why this phone cannot be driven, if it cannot. Without a state, it is not attached. */
export function troubleWith(serial: string, state: string | undefined, kind: 'setup' | 'device'): Failure | undefined {
  const trouble = (code: FailureCode, what: string, remedy: string): Failure =>
    new Failure(kind, code, `The phone ${serial} ${what}.`, remedy);
  switch (state) {
    case 'device':
      return undefined;
    case undefined:
      return trouble('phone-gone', 'is not connected', 'Plug it in, and look for it with adb devices.');
    case 'unauthorized':
    case 'authorizing':
      return trouble(
        'phone-unauthorized',
        'has not authorised this computer',
        'Unlock it and accept "Allow USB debugging".',
      );
    case 'offline':
    case 'connecting':
      return trouble(
        'phone-offline',
        'is offline',
        'Unplug it and plug it in again; over Wi-Fi, run adb reconnect offline.',
      );
    case 'no permissions':
      return trouble(
        'phone-forbidden',
        'is on a USB port that you may not use',
        'Install android-sdk-platform-tools-common for its udev rules, join the group plugdev, and plug it in again.',
      );
    default:
      return trouble('phone-not-booted', `is in ${state} mode`, 'Start Android on it.');
  }
}

/** The phone that was asked for, or the only one. */
export function choosePhone(attached: readonly AttachedPhone[], wanted: string | undefined): AttachedPhone {
  const [only, second] = attached;
  if (wanted === undefined && second) {
    const flags = attached.map(({ serial, model }) => `--device android:${serial}${model ? ` (${model})` : ''}`);
    const message = `${attached.length} Android devices are connected.`;
    throw setupFailure('several-phones', message, `Say which: ${flags.join(', or ')}.`);
  }
  const serial = wanted ?? only?.serial;
  if (serial === undefined) {
    const remedy = 'Turn on USB debugging in its developer options and plug it in, or start an emulator.';
    throw setupFailure('no-phone', 'No Android device is connected.', remedy);
  }
  const phone = attached.find((one) => one.serial === serial);
  const trouble = troubleWith(serial, phone?.state, 'setup');
  if (trouble || !phone) throw trouble;
  return phone;
}
