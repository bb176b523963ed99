import { app, Menu } from 'electron';
import { createAssistant } from '../../index';
import { callsOf } from './calls';
import { Host } from './host';
import { serveCalls } from './ipc';
import { declareScheme, serveScheme } from './scheme';

async function launch(): Promise<void> {
  await app.whenReady();
  const assistant = createAssistant(process.env);
  serveScheme(assistant.runs);
  const host = new Host(assistant);
  serveCalls(host.window.native.webContents, callsOf(host));
  app.on('second-instance', () => host.choose('open'));
  app.on('before-quit', (event) => {
    // The run must let go of its keys, and its processes must end, before this one does.
    event.preventDefault();
    void assistant.close().finally(() => app.exit());
  });
  await host.window.load();
}

if (app.requestSingleInstanceLock()) {
  declareScheme();
  // The default menu has keys that reload the page and open the developer tools. macOS needs one for copy and paste.
  Menu.setApplicationMenu(process.platform === 'darwin' ? Menu.buildFromTemplate([{ role: 'editMenu' }]) : null);
  // Electron is not ready until this module has been evaluated, so it cannot be awaited here.
  launch().catch((error: unknown) => {
    console.error(error);
    app.exit(1);
  });
} else {
  app.quit();
}
