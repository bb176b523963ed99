// `npm run package`: installs, builds, and passes its arguments on to electron-builder, which writes to dist/.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { findElectron } from './setup/electron.mjs';
import { build, installNodePackages } from './setup/project.mjs';
import { main, run, SetupError } from './setup/steps.mjs';

await main(async () => {
  const args = process.argv.slice(2);
  const runtime = process.env.ELECTRON_OVERRIDE_DIST_PATH ? await ownRuntime(args) : [];
  await installNodePackages();
  await build();
  // A workflow passes a secret that is not set as an empty variable, which electron-builder takes for a file's name.
  const env = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== ''));
  const builder = ['node_modules/electron-builder/cli.js', '--publish=never', ...runtime, ...args];
  if ((await run(process.execPath, builder, { env })) === 0) return 0;
  throw new SetupError('Packaging failed; see above. docs/installing.md says what it needs.');
});

/** Any runtime may be tried out in a folder, but only the official one goes into an installer. */
async function ownRuntime(args) {
  if (args.join() !== '--dir') {
    throw new SetupError(
      'With ELECTRON_OVERRIDE_DIST_PATH, only `npm run package -- --dir` is allowed. Unset it to make installers.',
    );
  }
  const dist = await findElectron();
  const version = readFileSync(path.join(dist, 'version'), 'utf8').trim();
  return [`-c.electronDist=${dist}`, `-c.electronVersion=${version}`];
}
