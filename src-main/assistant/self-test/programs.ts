import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Environment } from '../../models/overrides';
import { workerPath } from '../../base/worker-path';

/** A program that can show a page in a window of its own, with a profile that is thrown away. */
export interface Program {
  file: string;
  args(url: string, profile: string): string[];
}

const ELECTRON: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

function flags(profile: string): string[] {
  return [
    `--user-data-dir=${profile}`,
    '--force-renderer-accessibility',
    '--force-color-profile=srgb',
    '--ozone-platform-hint=auto',
    '--no-first-run',
    '--no-default-browser-check',
    '--password-store=basic',
    '--use-mock-keychain',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
  ];
}

/** Asking the package for its program would start a download. */
function electronFolder(env: Environment): string | undefined {
  if (env.ELECTRON_OVERRIDE_DIST_PATH) return env.ELECTRON_OVERRIDE_DIST_PATH;
  try {
    return path.join(path.dirname(createRequire(import.meta.url).resolve('electron/package.json')), 'dist');
  } catch {
    return undefined;
  }
}

function browsers(env: Environment): string[] {
  if (process.platform === 'darwin') {
    const names = ['Google Chrome', 'Microsoft Edge', 'Chromium', 'Brave Browser'];
    return names.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  }
  const [folders, files] =
    process.platform === 'win32'
      ? [
          [env['ProgramFiles(x86)'], env.ProgramFiles, env.LOCALAPPDATA],
          ['Microsoft/Edge/Application/msedge.exe', 'Google/Chrome/Application/chrome.exe'],
        ]
      : [
          (env.PATH ?? '').split(path.delimiter),
          ['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge', 'brave-browser'],
        ];
  return files.flatMap((file) => folders.flatMap((folder) => (folder ? path.join(folder, file) : [])));
}

/** The Electron that this runs in, or else the one of the source checkout, if it has been downloaded. */
export function ownElectron(env: Environment): string | undefined {
  const folder = electronFolder(env);
  const installed = folder && path.join(folder, ELECTRON[process.platform] ?? 'electron');
  const file = process.versions.electron ? process.execPath : installed;
  return file && existsSync(file) ? file : undefined;
}

/** OSCAR's own Electron, and else a browser of Chromium's family. */
export function programsFor(env: Environment): Program[] {
  const browser = browsers(env).filter((file) => existsSync(file));
  return [
    ...[ownElectron(env)]
      .filter((file) => file !== undefined)
      .map((file): Program => ({ file, args: (url, profile) => [workerPath('self-test'), ...flags(profile), url] })),
    ...browser.slice(0, 1).map((file): Program => {
      return { file, args: (url, profile) => [...flags(profile), '--window-size=700,560', `--app=${url}`] };
    }),
  ];
}
