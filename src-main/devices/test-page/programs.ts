import { existsSync } from 'node:fs';
import path from 'node:path';
import { ownElectron, QUIET_FLAGS } from '../../base/chromium';
import type { Variables } from '../../base/environment';
import { workerPath } from '../../base/worker-path';

/** A program that can show a page in a window of its own, with a profile that is thrown away. */
export interface Program {
  file: string;
  args(url: string, profile: string): string[];
}

function flags(profile: string): string[] {
  return [
    `--user-data-dir=${profile}`,
    ...QUIET_FLAGS,
    '--force-color-profile=srgb',
    '--ozone-platform-hint=auto',
    '--use-mock-keychain',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
}

function browsers(env: Variables): string[] {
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

/** OSCAR's own Electron, and else a browser of Chromium's family. */
export function programsFor(env: Variables): Program[] {
  const [electron, browser] = [ownElectron(env), browsers(env).find((file) => existsSync(file))];
  const programs: Program[] = [];
  if (electron) programs.push({ file: electron, args: (url, at) => [workerPath('self-test'), ...flags(at), url] });
  if (browser)
    programs.push({ file: browser, args: (url, at) => [...flags(at), '--window-size=700,560', `--app=${url}`] });
  return programs;
}
