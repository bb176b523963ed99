import { app, BrowserWindow, Menu } from 'electron';

// The self-test's window, as an application of its own: OSCAR never sends input to its overlay.
Menu.setApplicationMenu(process.platform === 'darwin' ? Menu.buildFromTemplate([{ role: 'editMenu' }]) : null);
app
  .whenReady()
  .then(() => {
    app.setAccessibilitySupportEnabled(true);
    // On Wayland, some versions of Electron cut the page off by the width of their own frame.
    const frame = !process.env.WAYLAND_DISPLAY;
    const window = new BrowserWindow({ width: 700, height: 560, frame, webPreferences: { spellcheck: false } });
    return window.loadURL(process.argv.at(-1) ?? '');
  })
  .catch(() => app.exit(1));
