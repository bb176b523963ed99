import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { type Failure, type FailureCode, scriptFailure } from '../../../src-shared/failure';
import type { Variables } from '../../base/environment';
import type { InstalledApp } from '../../ports/device';
import { launchFailed } from '../apps';
import { isProgram } from '../failures';
import { associationOf, execute, itemsIn, targetOfShortcut } from './shell';

const APPS_FOLDER = 'shell:AppsFolder';
const HANDLER = 'handler:';
const DEEPEST = 4;
const ERROR_CANCELLED = 1223;
const TERMINALS = /^(cmd|powershell(_ise)?|pwsh|wt|(windows)?terminal|wsl|bash|git-(bash|cmd)|mintty|putty|ubuntu.*)$/i;
const INTERPRETERS = /^(py(thon)?w?|node|javaw?|[wc]script|mshta|msiexec|rundll32|regedit|perl|ruby|autohotkey.*)$/i;
const PROGRAMS = new Set(
  `exe com bat cmd scr pif lnk url website scf msi msp msc msix msixbundle appx appxbundle appinstaller appref-ms
  application cpl hta chm inf reg ps1 psm1 vb vbs vbe js jse ws wsf wsh jar py pyw sh rdp diagcab settingcontent-ms
  library-ms search-ms searchconnector-ms theme themepack xll iso img vhd vhdx`.split(/\s+/),
);

interface Entry extends InstalledApp {
  /** False when a name given to it might be read as a command. */
  takesFiles: boolean;
}

function entry(id: string, name: string, aliases: string[], takesFiles: boolean): Entry {
  const isTerminal = aliases.some((alias) => TERMINALS.test(alias));
  const isInterpreter = isTerminal || aliases.some((alias) => INTERPRETERS.test(alias));
  return { id, name, aliases: aliases.filter(Boolean), isTerminal, takesFiles: takesFiles && !isInterpreter };
}

function shortcutsIn(folder: string, depth = 0): Entry[] {
  return itemsIn(folder).flatMap(({ name, id }) => {
    const file = path.join(folder, id);
    if (!/\.lnk$/i.test(id)) return depth < DEEPEST && isFolder(file) ? shortcutsIn(file, depth + 1) : [];
    const target = targetOfShortcut(file);
    // The Start menu also holds manuals and web links.
    if (target === undefined || !/^$|\.(exe|msc|bat|cmd)$/i.test(target)) return [];
    const aliases = [path.parse(target).name, path.parse(id).name];
    return entry(file, name.replace(/\.lnk$/i, ''), aliases, /\.exe$/i.test(target));
  });
}

function isFolder(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The folders of the user's own Start menu and of everybody's. */
export function startMenusIn({ APPDATA, ProgramData }: Variables): string[] {
  return [APPDATA, ProgramData].flatMap((base) =>
    base ? path.join(base, 'Microsoft/Windows/Start Menu/Programs') : [],
  );
}

/** The Start menu's shortcuts, and the Store applications, which have none. */
export function installedApps(menus: readonly string[]): Entry[] {
  const shortcuts = menus.flatMap((menu) => shortcutsIn(menu));
  const packaged = itemsIn(APPS_FOLDER).flatMap(({ name, id }) => {
    // As in Microsoft.WindowsCalculator_8wekyb3d8bbwe!App, which says in English what it is.
    const family = /^(?:[^_!]*\.)?([^._!]+)_[^!]*!/.exec(id)?.[1];
    if (!family || shortcuts.some((shortcut) => shortcut.name === name)) return [];
    return entry(`${APPS_FOLDER}\\${id}`, name, [...new Set([family.replace(/^Windows/, ''), family])], true);
  });
  return [...shortcuts, ...packaged];
}

export function handlerOf(target: string): InstalledApp | undefined {
  const isPath = path.isAbsolute(target);
  if (isPath && isFolder(target)) return entry(`${HANDLER}folder`, 'File Explorer', ['explorer'], true);
  // Windows overlooks dots and spaces at a name's end, takes short names, and reads a colon as a stream of the file.
  if (isPath && target.includes(':', 2)) throw isProgram(target);
  const real = isPath && statSync(target, { throwIfNoEntry: false }) ? realpathSync.native(target) : target;
  const endings = isPath ? [target, real].map((one) => path.extname(one.replace(/[. ]+$/, '')).toLowerCase()) : [];
  if (endings.some((ending) => PROGRAMS.has(ending.slice(1)))) throw isProgram(target);
  const kind = endings[0] ?? new URL(target).protocol.slice(0, -1);
  const { name, program } = kind ? associationOf(kind) : { name: '', program: '' };
  if (!name && !program) return undefined;
  const alias = path.parse(program).name;
  const handler = entry(`${HANDLER}${kind}`, name || alias, [alias], true);
  if (!handler.takesFiles || program === '%1') throw isProgram(target);
  return handler;
}

export function launch(menus: readonly string[], app: InstalledApp, target?: string): void {
  const refusal = (code: FailureCode, what: string, remedy: string): Failure =>
    scriptFailure(code, `${app.name} ${what}.`, remedy);
  let error: number;
  if (target !== undefined && app.id === handlerOf(target)?.id) error = execute(target, undefined, homedir());
  else {
    const known = installedApps(menus).find(({ id }) => id === app.id);
    if (!known) throw refusal('unknown-app', 'is not in the Start menu', 'Launch it by the name that it has there.');
    if (target !== undefined && (!known.takesFiles || target.includes('"')))
      throw refusal(
        'unsafe-handler',
        'cannot safely be given a file',
        'Launch it, and open the file from its own menu.',
      );
    // A backslash before the closing quote would escape it.
    error = execute(known.id, target && `"${target.replace(/\\+$/, '$&$&')}"`, homedir());
  }
  if (error === ERROR_CANCELLED)
    throw refusal('launch-failed', 'needs an administrator', 'Ask the user to do this step.');
  if (error) throw launchFailed(app, `error ${error}`);
}
