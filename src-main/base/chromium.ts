import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Variables } from './environment';

/** A browser with these gives its tree, asks nothing at its start, and calls nobody by itself. */
export const QUIET_FLAGS = [
  '--force-renderer-accessibility',
  '--no-first-run',
  '--no-default-browser-check',
  '--password-store=basic',
  '--disable-sync',
  '--disable-background-networking',
  '--disable-component-update',
  // Without the second, a bar warns of the first.
  ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
];

const ELECTRON: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

/** The Electron that this runs in, or else the one of the source checkout, if it has been downloaded. */
export function ownElectron(env: Variables): string | undefined {
  const folder = electronFolder(env);
  const installed = folder && path.join(folder, ELECTRON[process.platform] ?? 'electron');
  const file = process.versions.electron ? process.execPath : installed;
  return file && existsSync(file) ? file : undefined;
}

/** Asking the package for its program would start a download. */
function electronFolder(env: Variables): string | undefined {
  if (env.ELECTRON_OVERRIDE_DIST_PATH) return env.ELECTRON_OVERRIDE_DIST_PATH;
  try {
    return path.join(path.dirname(createRequire(import.meta.url).resolve('electron/package.json')), 'dist');
  } catch {
    return undefined;
  }
}
