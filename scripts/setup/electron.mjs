import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { hasLinkedModules } from './project.mjs';
import { root, say, SetupError } from './steps.mjs';

const PACKAGE = path.join(root, 'node_modules/electron');
const DIST = path.join(PACKAGE, 'dist');
const FIRST_BYTE_MS = 20_000;

export function executableIn(dist) {
  const names = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' };
  return path.join(dist, names[process.platform] ?? 'electron');
}

/** The folder of the user's own runtime, or else of the official one. Says why, and gives nothing, if there is none. */
export async function findElectron() {
  const own = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (own) {
    if (existsSync(executableIn(own))) return path.resolve(own);
    throw new SetupError(`There is no ${executableIn(own)}. Correct ELECTRON_OVERRIDE_DIST_PATH, or unset it.`);
  }
  // The installer writes path.txt last.
  if (existsSync(path.join(PACKAGE, 'path.txt')) && existsSync(executableIn(DIST))) return DIST;
  if (hasLinkedModules()) {
    say('Electron is not downloaded, and node_modules is a link, which is left as it is.');
    return undefined;
  }
  say('Downloading Electron.');
  const fault = await download();
  if (!fault) return DIST;
  say(`Electron could not be downloaded (${fault}).`);
  say('If GitHub is out of reach, set ELECTRON_MIRROR, or ELECTRON_GET_USE_PROXY=1 with HTTPS_PROXY.');
  return undefined;
}

/** Runs `install-electron`, and gives the reason if it fails. */
async function download() {
  const scratch = mkdtempSync(path.join(tmpdir(), 'oscar-electron-'));
  const installer = spawn(process.execPath, [path.join(PACKAGE, 'install.js')], {
    env: { ...process.env, TMPDIR: scratch, TEMP: scratch },
    stdio: ['ignore', 'inherit', 'pipe'],
  });
  let errors = '';
  installer.stderr.on('data', (chunk) => (errors += chunk));
  // The installer would wait five minutes for a silent server. A slow download is left to finish.
  const watchdog = setTimeout(() => {
    const files = readdirSync(scratch, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    if (files.length === 0 && !existsSync(DIST)) installer.kill();
  }, FIRST_BYTE_MS);
  const [status] = await once(installer, 'close');
  clearTimeout(watchdog);
  rmSync(scratch, { recursive: true, force: true });
  if (status === 0) return undefined;
  if (installer.killed) return `no answer in ${FIRST_BYTE_MS / 1000} s`;
  const reason = /^\w*Error: (.*)/m.exec(errors)?.[1] ?? 'its installer failed';
  return reason === 'fetch failed' ? 'its server cannot be reached' : reason;
}
