import path from 'node:path';
import { z } from 'zod';
import { Progress } from '../../base/progress';
import type { Apps, InstalledApp, Screen } from '../../ports/device';
import { ambiguousApp, launchFailed, noHandler, stillRunning } from '../apps';
import { summarise } from '../freedesktop/apps';
import type { Entry } from '../freedesktop/entries';
import { entriesNamed, takesNoOptions, unknownEntry } from '../freedesktop/names';
import type { Server } from './server';

const CLOSE_MS = 15_000;

const entrySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    genericName: z.string().nullable(),
    keywords: z.array(z.string()),
    command: z.array(z.string()),
    windowClass: z.string().nullable(),
    categories: z.array(z.string()),
    inMenu: z.boolean(),
  })
  .transform(({ genericName, windowClass, ...entry }): Entry => ({
    ...entry,
    file: '',
    names: [entry.name],
    genericNames: genericName ? [genericName] : [],
    program: path.posix.basename(entry.command.find((word) => !/^(.*\/)?env$|=/.test(word)) ?? ''),
    windowClass: windowClass ?? undefined,
    mimeTypes: [],
    needsTerminal: false,
  }));

export function remoteApps(server: Server, screen: Screen, onLaunch: () => void): Apps {
  const installed = (): Promise<Entry[]> => server.run('system', { operation: 'applications' }, z.array(entrySchema));

  async function find(name: string): Promise<InstalledApp> {
    const entries = await installed();
    const { found, kind } = entriesNamed(entries, name);
    const entry = found.find(takesNoOptions) ?? found[0];
    if (entry && (kind || found.every((one) => one.name === entry.name))) return summarise(entry);
    throw entry ? ambiguousApp(name, found) : unknownEntry(entries, name);
  }

  async function launch(app: InstalledApp, target?: string): Promise<void> {
    const problem = await server.run('system', { operation: 'launch', id: app.id, target }, z.string().nullable());
    onLaunch();
    if (problem !== null) throw launchFailed(app, problem);
  }

  return {
    list: async () => (await installed()).filter(({ inMenu }) => inMenu).map(summarise),
    find,
    launch,
    async handlerOf(target) {
      const id = await server.run('system', { operation: 'handler', target }, z.string().nullable());
      const entry = (await installed()).find((one) => one.id === id);
      if (entry) return summarise(entry);
      throw noHandler(target);
    },
    async restart(window, signal) {
      const app = await find(window.app);
      const own = async (): Promise<string[]> =>
        (await screen.windows())
          .filter(
            ({ id, pid, kind }) => id === window.id || (kind === 'normal' && pid !== undefined && pid === window.pid),
          )
          .map(({ id }) => id);
      for (const id of await own()) await server.run('windows', { operation: 'close', id }, z.null());
      if (await Progress.within(CLOSE_MS, signal).until(async () => (await own()).length === 0)) return launch(app);
      throw stillRunning(window);
    },
  };
}
