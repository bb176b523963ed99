// npm runs this before it packs or links OSCAR, and when it installs it from a git URL, as out/ is not in git.
import { existsSync } from 'node:fs';
import { build, installNodePackages } from './setup/project.mjs';
import { main, SetupError } from './setup/steps.mjs';

await main(async () => {
  const { env } = process;
  const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
  // npm passes -g on to the `npm install` in its temporary clone, which then links that clone over the installation.
  if (isGlobal && env._PACOTE_NO_PREPARE_) {
    const url = env._PACOTE_NO_PREPARE_.split('\n').at(-1);
    throw new SetupError(
      'With -g, npm cannot install from a git URL what has to be built. Do it in two steps:\n\n' +
        `  npm pack "${url}"\n  npm install -g --ignore-scripts ./oscar-${env.npm_package_version}.tgz\n`,
    );
  }
  // These were meant for the command that started this one.
  for (const name of ['global', 'location', 'dry_run']) delete env[`npm_config_${name}`];
  // After `npm install` they are there, though the lock file may look newer.
  if (!existsSync('node_modules/electron-vite')) await installNodePackages();
  await build();
});
