import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { isRoot, run, say, SetupError } from './steps.mjs';

const LISTS = 'tests/packages';

export function allPackages() {
  const lists = readdirSync(LISTS).filter((file) => file.endsWith('.txt'));
  return lists.flatMap((file) => namesIn(readFileSync(`${LISTS}/${file}`, 'utf8')));
}

/** The paragraphs of base.txt that begin `# group:`. */
export function packagesFor(...groups) {
  const paragraphs = readFileSync(`${LISTS}/base.txt`, 'utf8').split(/\n\s*\n/);
  return groups.flatMap((group) => namesIn(paragraphs.find((text) => text.startsWith(`# ${group}:`))));
}

function namesIn(text) {
  return text.replace(/#.*/g, '').match(/\S+/g) ?? [];
}

/** Names what is missing, then installs it. If it cannot, the `SetupError` holds the command to run. */
export async function installSystemPackages(wanted) {
  if (process.platform !== 'linux') return;
  const installed = installedPackages();
  if (!installed) return say(`This system has no dpkg. It needs its own equivalents of: ${wanted.join(' ')}`);
  const isRenamed = installed.has('libssl3t64');
  const names = new Set(wanted.map((name) => (isRenamed ? name : name.replace(/t64$/, ''))));
  const missing = [...names].filter((name) => !installed.has(name)).sort((a, b) => a.localeCompare(b));
  if (missing.length === 0) return;

  say(`These system packages are missing: ${missing.join(' ')}`);
  const install = ['install', '-y', '--no-install-recommends', ...missing];
  const sudo = isRoot ? [] : ['sudo'];
  const mayInstall = isRoot || (await run('sudo', ['true'])) === 0;
  if (mayInstall) {
    say(`Installing them with ${[...sudo, 'apt-get'].join(' ')}. This can take a few minutes.`);
    const [command, ...args] = [...sudo, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
    // One unreachable source fails the update, though the others may have all that is needed.
    await run(command, [...args, 'update']);
    // dpkg prints several lines for each of hundreds of packages; errors still show.
    const quiet = { stdio: ['ignore', 'ignore', 'inherit'] };
    if ((await run(command, [...args, '-o', 'DPkg::Lock::Timeout=120', ...install], quiet)) === 0) return;
  }
  const cause = mayInstall ? 'apt-get failed; see above' : 'Installing them takes root, and sudo did not give it';
  throw new SetupError(
    `${cause}. Run this as root, then try again:\n\n  apt-get update; apt-get ${install.join(' ')}\n`,
  );
}

/** Includes the names that installed packages provide, such as a library's name from before the renaming. */
function installedPackages() {
  const format = '${db:Status-Status} ${Package} ${Provides}\\n';
  const { status, stdout } = spawnSync('dpkg-query', ['-W', '-f', format], { encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) return undefined;
  const lines = stdout.split('\n').filter((line) => line.startsWith('installed '));
  return new Set(lines.flatMap((line) => line.replace(/\(.*?\)|,/g, '').split(/\s+/)));
}
