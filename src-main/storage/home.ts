import { homedir } from 'node:os';
import path from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

/** The folder that holds all that OSCAR stores. */
export function homeOf(env: Env, platform: NodeJS.Platform): string {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const user = (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  // A launcher or a quoted assignment leaves the tilde unexpanded.
  if (env.OSCAR_HOME) return paths.resolve(env.OSCAR_HOME.replace(/^~(?=$|[\\/])/, () => user));
  if (platform === 'win32') return paths.join(env.LOCALAPPDATA || paths.join(user, 'AppData', 'Local'), 'OSCAR');
  if (platform === 'darwin') return paths.join(user, 'Library', 'Application Support', 'OSCAR');
  const data = env.XDG_DATA_HOME;
  return paths.join(data && paths.isAbsolute(data) ? data : paths.join(user, '.local', 'share'), 'oscar');
}
