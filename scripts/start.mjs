// `npm start`: installs, builds and opens the overlay, or runs the bundled example where the overlay cannot open.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { executableIn, findElectron } from './setup/electron.mjs';
import { build, installNodePackages } from './setup/project.mjs';
import { isRoot, main, run, say, SetupError } from './setup/steps.mjs';
import { installSystemPackages, packagesFor } from './setup/system-packages.mjs';

const isLinux = process.platform === 'linux';

await main(async () => {
  await installNodePackages();
  await build();
  if (isLinux && !hasDisplay()) return runExample('There is no display');
  const dist = await findElectron();
  return dist ? openOverlay(dist) : runExample('There is no Electron');
});

/** Containers often set DISPLAY with no X server behind it. A local server has a socket file or an abstract socket. */
function hasDisplay() {
  const { DISPLAY = '', WAYLAND_DISPLAY } = process.env;
  const number = /^:(\d+)/.exec(DISPLAY)?.[1];
  if (WAYLAND_DISPLAY || !number) return Boolean(WAYLAND_DISPLAY || DISPLAY);
  const socket = `/tmp/.X11-unix/X${number}`;
  return existsSync(socket) || readFileSync('/proc/net/unix', 'utf8').includes(`@${socket}\n`);
}

async function openOverlay(dist) {
  // The overlay may well open without them, and its checks say what is lacking.
  await installSystemPackages(packagesFor('overlay', 'example')).catch((error) => say(error.message));
  const electron = executableIn(dist);
  // Chromium refuses to run as root with its sandbox on.
  const flags = isRoot ? ['--no-sandbox'] : [];
  // On Wayland the overlay would restart itself as an X11 program, out of this terminal's reach.
  if (isLinux && process.env.DISPLAY) flags.push('--ozone-platform=x11');
  // An editor built on Electron can leave this set in its terminal.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };

  if (isLinux) {
    // Electron sets up its sandbox even to print its version.
    const { stderr } = spawnSync(electron, [...flags, '--version'], { env, encoding: 'utf8', timeout: 30_000 });
    if (/SUID sandbox helper|No usable sandbox/.test(stderr)) throw sandboxError(dist);
  }
  say('Opening the overlay. Ctrl+C here closes it.');
  const status = await run(electron, ['.', ...flags, ...process.argv.slice(2)], { env });
  if (status !== 0) say(`Electron ended with status ${status}. \`node out/main/cli.js doctor\` checks this machine.`);
  return status;
}

function sandboxError(dist) {
  const helper = `'${path.join(dist, 'chrome-sandbox').replaceAll("'", "'\\''")}'`;
  return new SetupError(
    "This system does not let Electron set up its sandbox; Ubuntu's AppArmor forbids it from 24.04 on. " +
      "Let Electron's own sandbox helper do it, then run `npm start` again:\n\n" +
      `  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}\n`,
  );
}

async function runExample(cause) {
  if (!isLinux) throw new SetupError(`${cause}, so the overlay cannot open. Run \`npm start\` again when online.`);
  say(`${cause}, so the overlay cannot open. Running the bundled example on a private desktop instead.`);
  await installSystemPackages(packagesFor('desktop', 'example'));
  return run('scripts/desktop', [process.execPath, 'out/main/cli.js', 'example']);
}
