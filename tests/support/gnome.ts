import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { BusConnection } from '../../src-main/devices/freedesktop/bus-connection';
import { readSession } from '../../src-main/devices/freedesktop/session';
import { type Desktop, root, startDesktop } from './desktop';

const SHELL = { destination: 'org.gnome.Shell', path: '/org/gnome/Shell', interface: 'org.gnome.Shell' };
const SETTINGS = [
  ['org.gnome.desktop.interface', 'toolkit-accessibility', 'true'],
  ['org.gnome.desktop.interface', 'enable-animations', 'false'],
  ['org.gnome.desktop.interface', 'enable-hot-corners', 'false'],
  ['org.gnome.desktop.notifications', 'show-banners', 'false'],
  ['org.gnome.desktop.session', 'idle-delay', '0'],
  // On a busy machine a key stays down for longer than any person would hold it.
  ['org.gnome.desktop.peripherals.keyboard', 'repeat', 'false'],
  ['org.gnome.mutter', 'check-alive-timeout', '0'],
  ['org.gnome.shell', 'welcome-dialog-last-shown-version', '999'],
];

export interface Gnome extends Desktop {
  major: number;
  shell: ChildProcess;
  /** Runs the body of an asynchronous function in the shell, and gives what it returns. `Main` and `gi` are in scope. */
  inShell<T = void>(body: string): Promise<T>;
  /** What the shell has printed. */
  log(): string;
}

export const soon = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 90_000, interval: 25 });

/** A headless GNOME Shell with its portals, on the private buses of a throw-away desktop whose X server goes unused. */
export async function startGnome({ monitors = ['1280x800'], withExtension = true, settings = [] as string[][] } = {}) {
  const base = await startDesktop({ screen: '64x64' });
  try {
    return await startOn(base, monitors, withExtension, settings);
  } catch (error) {
    await base.stop();
    throw error;
  }
}

async function startOn(
  base: Desktop,
  monitors: string[],
  withExtension: boolean,
  settings: string[][],
): Promise<Gnome> {
  const { home } = base;
  const { DISPLAY: _, XAUTHORITY: __, ...inherited } = base.env;
  const runtime = (name: string) => path.join(inherited.XDG_RUNTIME_DIR, name);
  const wayland = {
    XDG_SESSION_TYPE: 'wayland',
    XDG_CURRENT_DESKTOP: 'GNOME',
    WAYLAND_DISPLAY: 'wayland-0',
    GSK_RENDERER: 'cairo',
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${runtime('system')}`,
  };
  const env: Record<string, string> = { ...inherited, ...wayland };
  const start: Desktop['spawn'] = (command, args = [], more = {}) =>
    spawn(command, args, { env: { ...env, ...more }, cwd: home, stdio: 'ignore' });
  const run: Desktop['run'] = async (command, ...args) =>
    (await promisify(execFile)(command, args, { env, cwd: home })).stdout;
  const appears = (name: string) => soon(() => existsSync(runtime(name)) || Promise.reject(new Error(`No ${name}.`)));

  // A system bus that has no services, and starts none.
  writeFileSync(
    runtime('system.conf'),
    `<busconfig><listen>${wayland.DBUS_SYSTEM_BUS_ADDRESS}</listen><policy context="default">` +
      '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>',
  );
  start('dbus-daemon', ['--nofork', `--config-file=${runtime('system.conf')}`]);
  // The throw-away desktop hides the portal, through which this one shares its screen.
  rmSync(path.join(home, '.local/share/dbus-1/services/org.freedesktop.portal.Desktop.service'));
  await run('dbus-send', '--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ReloadConfig');
  await run('dbus-update-activation-environment', 'DISPLAY=', ...Object.keys(wayland));
  for (const setting of [...SETTINGS, ...settings]) await run('gsettings', 'set', ...setting);
  if (withExtension) await run('sh', path.join(root, 'resources/gnome-extension/install.sh'));
  start('pipewire');
  await Promise.all([appears('system'), appears('pipewire-0')]);
  start('wireplumber');

  const logFile = path.join(home, '.shell.log');
  const out = openSync(logFile, 'w');
  const log = () => readFileSync(logFile, 'utf8');
  // The unsafe mode lets a test run code in the shell, to play the person.
  const flags = [
    '--headless',
    '--wayland',
    '--unsafe-mode',
    ...monitors.flatMap((size) => ['--virtual-monitor', size]),
  ];
  const shell = spawn('gnome-shell', flags, { env, cwd: home, stdio: ['ignore', out, out] });
  await soon(() => log().includes('GNOME Shell started') || Promise.reject(new Error(log())));

  const bus = await BusConnection.join(readSession(env).bus);
  let calls = 0;
  async function inShell<T>(body: string): Promise<T> {
    // Before GNOME 45, Eval does not wait for a promise. So the outcome is passed through a file.
    const file = runtime(`outcome-${++calls}`);
    const code = `(async (gi) => { ${body} })(imports.gi).then((value) => ({ value }), (error) => ({ error: String(error) }))
      .then((outcome) => imports.gi.GLib.file_set_contents(${JSON.stringify(file)}, JSON.stringify(outcome))), 0`;
    if (!(await bus.call<boolean>(SHELL, 'Eval', 's', code))) throw new Error(`The shell cannot run: ${body}`);
    const { value, error } = JSON.parse(await soon(() => readFileSync(file, 'utf8')));
    if (error) throw new Error(error);
    return value;
  }
  Object.assign(
    env,
    await inShell(`
      Main.overview.hide();
      const seat = gi.Clutter.get_default_backend().get_default_seat();
      const { KEYBOARD_DEVICE, POINTER_DEVICE } = gi.Clutter.InputDeviceType;
      globalThis.person = { keyboard: seat.create_virtual_device(KEYBOARD_DEVICE), mouse: seat.create_virtual_device(POINTER_DEVICE) };
      return { DISPLAY: gi.GLib.getenv('DISPLAY'), XAUTHORITY: gi.GLib.getenv('XAUTHORITY') };`),
  );
  await soon(() => inShell(`if (Main.modalCount > 0) throw new Error('The overview is still open.');`));
  const major = Number(/\d+/.exec(await bus.property<string>(SHELL, 'ShellVersion')));
  return { env, home, major, shell, spawn: start, run, inShell, log, stop: () => (bus.close(), base.stop()) };
}
