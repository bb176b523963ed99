import type { Settings } from '../../src-shared/settings';
import type { RoutineStore, RunStore, SettingsStore, Vault } from '../ports/storage';
import { openDocuments } from '../documents/reader';
import { type Env, homeOf } from './home';
import { pruneJobJournals } from './routines/job-journal';
import { openRoutines } from './routines/routine-store';
import { openRuns } from './runs/run-store';
import { openNativeKeyring } from './secrets/native-keyring';
import { openSecretService } from './secrets/secret-service';
import { openVault } from './secrets/vault';
import { openSettings } from './settings-store';

export { openDocuments };
export const { readTable } = openDocuments({ read: async () => [] });

/** Nothing is created until something is written. */
export function openStorage(env: Env): {
  home: string;
  runs: RunStore;
  routines: RoutineStore;
  settings: SettingsStore;
  vault: Vault;
  /** Deletes the runs and journals that are past keeping. */
  prune: (settings: Pick<Settings, 'keepDays' | 'keepRuns'>) => Promise<unknown>;
} {
  const { platform } = process;
  const home = homeOf(env, platform);
  const keyring =
    platform === 'darwin' || platform === 'win32' ? openNativeKeyring(home) : openSecretService(env, home);
  const runs = openRuns(home);
  return {
    home,
    runs,
    routines: openRoutines(home),
    settings: openSettings(home),
    vault: openVault(home, keyring),
    prune: (settings) => Promise.all([runs.prune(settings), pruneJobJournals(home, settings.keepDays)]),
  };
}
