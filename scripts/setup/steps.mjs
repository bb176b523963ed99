// Everything in this folder runs before `npm ci`, so it imports only Node's own modules.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const isRoot = process.getuid?.() === 0;

/** Its message names the cause and the next step, and is shown without a stack. */
export class SetupError extends Error {}

export function say(text) {
  console.error(`OSCAR: ${text}`);
}

/** Runs a script's steps in the project's folder, and ends with the status that they give, or 2 if set-up fails. */
export async function main(steps) {
  try {
    const [major, minor] = process.versions.node.split('.').map(Number);
    // Vite and Electron's installer need `require` of ES modules, which these versions brought.
    if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
      throw new SetupError(`Node ${process.versions.node} is too old. Install Node 20.19+ or 22.12+.`);
    }
    process.chdir(root);
    process.exitCode = await steps();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 2;
  }
}

/** Runs a program in this terminal and gives its status. A signal is passed on, and then ends the whole script. */
export async function run(command, args, options = {}) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  let received;
  const forward = (signal) => child.kill((received = signal));
  for (const signal of signals) process.on(signal, forward);
  const status = await new Promise((resolve) => {
    child.once('error', () => resolve(127));
    child.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
  });
  for (const signal of signals) process.off(signal, forward);
  if (received) process.exit(128 + constants.signals[received]);
  return status;
}
