import { constants } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import path from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

function folders(env: Environment, own: string | undefined, inHome: string, shared: string): string[] {
  const first = own || (env.HOME && path.join(env.HOME, inHome));
  return [first ?? '', ...shared.split(':')].filter((folder) => path.isAbsolute(folder));
}

/** The XDG data folders, the one that wins first. */
export function dataFolders(env: Environment): string[] {
  return folders(env, env.XDG_DATA_HOME, '.local/share', env.XDG_DATA_DIRS || '/usr/local/share:/usr/share');
}

export function configFolders(env: Environment): string[] {
  return folders(env, env.XDG_CONFIG_HOME, '.config', env.XDG_CONFIG_DIRS || '/etc/xdg');
}

export function desktopNames(env: Environment): string[] {
  return env.XDG_CURRENT_DESKTOP?.split(':').filter(Boolean) ?? [];
}

/** Most of the files that the specifications name do not exist on any one system. */
export function readIfThere(file: string): Promise<string> {
  return readFile(file, 'utf8').catch(() => '');
}

export async function findProgram(env: Environment, program: string): Promise<string | undefined> {
  const candidates = program.includes('/')
    ? [program]
    : (env.PATH ?? '/usr/local/bin:/usr/bin:/bin').split(':').map((folder) => path.join(folder, program));
  for (const file of candidates.filter((candidate) => path.isAbsolute(candidate))) {
    const runs = await access(file, constants.X_OK)
      .then(async () => (await stat(file)).isFile())
      .catch(() => false);
    if (runs) return file;
  }
  return undefined;
}
