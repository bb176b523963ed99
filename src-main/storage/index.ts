import type { RoutineStore, RunStore, SettingsStore, Vault } from '../ports/storage';
import { type Env, homeOf } from './home';
import { openRoutines } from './routines/routine-store';
import { openRuns } from './runs/run-store';
import { openNativeKeyring } from './secrets/native-keyring';
import { openSecretService } from './secrets/secret-service';
import { openVault } from './secrets/vault';
import { openSettings } from './settings-store';

export { readDocument, readTable } from './documents/reader';

/** Nothing is created until something is written. */
export function openStorage(env: Env): {
  home: string;
  runs: RunStore;
  routines: RoutineStore;
  settings: SettingsStore;
  vault: Vault;
} {
  const { platform } = process;
  const home = homeOf(env, platform);
  const keyring =
    platform === 'darwin' || platform === 'win32' ? openNativeKeyring(home) : openSecretService(env, home);
  return {
    home,
    runs: openRuns(home),
    routines: openRoutines(home),
    settings: openSettings(home),
    vault: openVault(home, keyring),
  };
}
