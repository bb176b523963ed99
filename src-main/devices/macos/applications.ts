import { execFile } from 'node:child_process';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { InstalledApp } from '../../ports/device';
import { launchFailed } from '../apps';
import { bind } from '../native/binding';
import { isProgram } from '../failures';
import { cf, framework, owning, stringOf, textOf } from './foundation';

const system = bind('/usr/lib/libSystem.B.dylib', ['int proc_pidpath(int pid, void *path, uint32_t size)']);
const launching = bind(framework('CoreServices'), [
  'Ref LSCopyDefaultApplicationURLForURL(Ref address, uint32_t roles, void *error)',
]);
const appKit = bind(framework('AppKit'), [
  'Ref objc_getClass(str name)',
  'Ref sel_registerName(str name)',
  'Ref objc_msgSend(Ref receiver, Ref selector, int argument)',
]);

const FOLDERS = ['/Applications', '/System/Applications', '/System/Library/CoreServices/Applications'];
const FINDER = '/System/Library/CoreServices/Finder.app';
const [ALL_ROLES, POSIX_PATH, LONGEST_PATH] = [0xffff_ffff, 0, 4096];
const TERMINALS = /^(terminal|iterm2?|warp|ghostty|kitty|alacritty|wezterm|hyper|tabby)$/i;
const RUNNERS = /^(installer|python launcher|jar launcher|javalauncher|automator.*|shortcuts|diskimagemounter)$/i;
const PROGRAMS =
  /\.(app|command|tool|terminal|pkg|mpkg|dmg|jar|workflow|action|shortcut|prefpane|saver|mobileconfig|(web|inet|file)loc)$/i;

/** By its bundle's name, which is the same in every language. */
function appAt(bundle: string): InstalledApp {
  const name = path.basename(bundle, '.app');
  return { id: bundle, name, aliases: [name], isTerminal: TERMINALS.test(name) };
}

/** The outermost bundle, so that a helper counts as its application. The gate knows a terminal by that word. */
export function appNameOf(pid: number): string | undefined {
  const file = Buffer.alloc(LONGEST_PATH);
  const length = system.proc_pidpath(pid, file, file.length);
  const name = /([^/]+)\.app\//.exec(file.toString('utf8', 0, Math.max(0, length)))?.[1];
  return name && TERMINALS.test(name) && !/term/i.test(name) ? `${name} (terminal)` : name;
}

function bundlesIn(folder: string, depth: number): string[] {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch {
    return [];
  }
  return names
    .filter((name) => !name.startsWith('.'))
    .map((name) => path.join(folder, name))
    .flatMap((file) => (file.endsWith('.app') ? file : depth > 0 ? bundlesIn(file, depth - 1) : []));
}

export function installedApps(): InstalledApp[] {
  const bundles = [...FOLDERS, path.join(homedir(), 'Applications')].flatMap((folder) => bundlesIn(folder, 1));
  return [...bundles, ...[FINDER].filter((one) => existsSync(one))].map(appAt);
}

export function handlerOf(target: string): InstalledApp | undefined {
  const isPath = path.isAbsolute(target);
  const real = isPath && statSync(target, { throwIfNoEntry: false }) ? realpathSync(target) : target;
  if (isPath && (PROGRAMS.test(target) || PROGRAMS.test(real))) throw isProgram(target);
  const bundle = owning(stringOf(isPath ? pathToFileURL(real).href : target), (text) =>
    owning(cf.CFURLCreateWithString(null, text, null), (address) =>
      owning(launching.LSCopyDefaultApplicationURLForURL(address, ALL_ROLES, null), (handler) =>
        owning(cf.CFURLCopyFileSystemPath(handler, POSIX_PATH), textOf),
      ),
    ),
  );
  const app = bundle ? appAt(bundle) : undefined;
  if (app && (app.isTerminal || RUNNERS.test(app.name))) throw isProgram(target);
  return app;
}

/** Launch Services starts it, so it outlives OSCAR and has permissions of its own. */
export function launch(app: InstalledApp, target?: string): Promise<void> {
  const isRunner = app.isTerminal || RUNNERS.test(app.name);
  if (target !== undefined && isRunner) return Promise.reject(isProgram(target));
  return new Promise((resolve, reject) => {
    execFile('/usr/bin/open', ['-a', app.id, ...(target === undefined ? [] : [target])], (error, _out, said) => {
      if (error) reject(launchFailed(app, said.trim() || error.message));
      else resolve();
    });
  });
}

/** As its Quit item would. */
export function quit(pid: number): void {
  const send = (receiver: unknown, selector: string, argument = 0): unknown =>
    appKit.objc_msgSend(receiver, appKit.sel_registerName(selector), argument);
  send(
    send(appKit.objc_getClass('NSRunningApplication'), 'runningApplicationWithProcessIdentifier:', pid),
    'terminate',
  );
}
