import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { app, Menu } from 'electron';
import { isWayland } from '../../../src-shared/devices';
import { clock } from '../../base/clock';
import { createAssistant } from '../../index';
import { workerPath } from '../../base/worker-path';
import { ASKING_FLAG, TOKEN_VARIABLE } from '../common/asking';
import { askFor } from './asking';
import { callsOf } from './calls';
import { Host } from './host';
import { serveCalls } from './ipc';
import { systemFetch } from './network';
import { declareScheme, serveScheme } from './scheme';

/** Quit does not wait for ever. A child that is left behind lets go of its keys and ends by itself. */
const QUIT_MS = 5000;

async function launch(): Promise<void> {
  await app.whenReady();
  const assistant = createAssistant(process.env, 'person', systemFetch);
  serveScheme(assistant.runs);
  const host = new Host(assistant);
  serveCalls(host.window.native.webContents, callsOf(host));
  app.on('second-instance', () => host.choose('open'));
  app.on('before-quit', (event) => {
    // The run must let go of its keys, and its processes must end, before this one does.
    event.preventDefault();
    void Promise.race([assistant.close(), clock.sleep(QUIT_MS)]).finally(() => app.exit());
  });
  await host.window.load();
}

function begin(work: () => Promise<void>): void {
  declareScheme();
  // The default menu has keys that reload the page and open the developer tools. macOS needs one for copy and paste.
  Menu.setApplicationMenu(process.platform === 'darwin' ? Menu.buildFromTemplate([{ role: 'editMenu' }]) : null);
  // Electron is not ready until this module has been evaluated, so it cannot be awaited here.
  work().catch((error: unknown) => {
    console.error(error);
    app.exit(1);
  });
}

function restartWith(flag: string): void {
  const args = [...process.argv.slice(1), flag];
  const { APPIMAGE, APPDIR } = process.env;
  // An AppImage's files vanish with this process, and Electron's relauncher is one of them.
  if (APPIMAGE && APPDIR && process.execPath.startsWith(APPDIR))
    spawn(APPIMAGE, args, { stdio: 'ignore', detached: true });
  else app.relaunch({ args });
  app.exit();
}

const hasXwayland = process.platform === 'linux' && isWayland(process.env) && Boolean(process.env.DISPLAY);
const askingAddress = process.argv.find((word) => word.startsWith(ASKING_FLAG))?.slice(ASKING_FLAG.length);

if (process.argv[1] === workerPath('self-test')) {
  // A packaged Electron starts this file, whichever script it is given.
  await import(pathToFileURL(workerPath('self-test')).href);
} else if (askingAddress) {
  begin(() => askFor(askingAddress, process.env[TOKEN_VARIABLE] ?? ''));
} else if (hasXwayland && !process.argv.some((word) => word.startsWith('--ozone-platform='))) {
  // Only an X11 window can place itself and stay on top, and Electron has chosen its platform before this runs.
  restartWith('--ozone-platform=x11');
} else if (app.requestSingleInstanceLock()) {
  // Ending a worker deadlocks when one of V8's background compilers is waiting for it to collect garbage, and then the
  // process cannot exit either: https://github.com/nodejs/node/issues/54918
  setFlagsFromString('--no-concurrent-sparkplug --no-maglev');
  begin(launch);
} else {
  app.quit();
}
