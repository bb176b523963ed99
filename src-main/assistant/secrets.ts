import type { Diagnosis } from '../../src-shared/failure';
import { isApiKey, type Vault } from '../ports/storage';

/** Those that scripts type, by name. */
export async function namedSecrets(vault: Vault): Promise<Map<string, string>> {
  const names = (await vault.list()).map(({ name }) => name).filter((name) => !isApiKey(name));
  const values = await Promise.all(names.map((name) => vault.get(name)));
  return new Map(names.flatMap((name, index) => (values[index] === undefined ? [] : [[name, values[index]] as const])));
}

/** No model may see a key, whichever provider it is for. Where none looks, the keyring is not woken for that. */
export async function keysToHide(vault: Vault, atHand: string[], isSeen: boolean): Promise<string[]> {
  const names = isSeen ? (await vault.list()).map(({ name }) => name).filter(isApiKey) : [];
  // A script must still run while the keyring is locked.
  const saved = await Promise.all(names.map((name) => vault.get(name).catch(() => '')));
  // A shorter key is a placeholder for a server that wants none.
  return [...atHand, ...saved.map((key) => key ?? '')].filter((key) => key.length >= 8);
}

export async function diagnoseVault(vault: Vault): Promise<Diagnosis> {
  const name = 'Secret store';
  if (await vault.hasSystemStore()) return { name, status: 'ok', detail: "The system's secret store answers." };
  const remedy = `${process.platform === 'linux' ? 'Install gnome-keyring or KWallet' : 'Unlock it'}, or keep the key in a file, or in memory until OSCAR quits.`;
  return { name, status: 'warning', detail: 'There is no system secret store.', remedy };
}
