import { execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';
import type { TrialDesktop } from './task';

const MAX_OUTPUT_BYTES = 64 * 2 ** 20;

/** `env` is that of a private desktop, which ends whatever was started with it. */
export function trialDesktopOn(env: Readonly<Record<string, string>>, home: string): TrialDesktop {
  return {
    env,
    home,
    // A program that is missing must fail its task, by the window that never comes, and not the evaluation.
    spawn: (command, args = [], more = {}) =>
      spawn(command, args, { env: { ...env, ...more }, cwd: home, stdio: 'ignore', detached: true }).on(
        'error',
        () => {},
      ),
    run: async (command, ...args) =>
      (await promisify(execFile)(command, args, { env, cwd: home, maxBuffer: MAX_OUTPUT_BYTES })).stdout,
  };
}
