import type { AsyncEntry } from '@napi-rs/keyring';
import { Progress } from '../../base/progress';
import { type Keyring, keyringFailure, PROMPT_LIMIT_MS } from './keyring';

/** The macOS Keychain or the Windows Credential Manager. Not for Linux, where it may pick the kernel's keyring. */
export function openNativeKeyring(home: string): Keyring {
  async function withEntry<T>(name: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T> {
    try {
      const { AsyncEntry } = await import('@napi-rs/keyring');
      // Windows ignores case in a credential's name, and we do not.
      const account = name.replace(/[A-Z]/g, '^$&');
      const entry = new AsyncEntry(`OSCAR (${home})`, account);
      return await Progress.within(PROMPT_LIMIT_MS).race(use(entry), () =>
        Promise.reject(new Error('it did not answer')),
      );
    } catch (error) {
      throw keyringFailure(error);
    }
  }

  return {
    probe: () => withEntry('@probe', (entry) => entry.getPassword()),
    get: async (name) => (await withEntry(name, (entry) => entry.getPassword())) ?? undefined,
    set: (name, value) => withEntry(name, (entry) => entry.setPassword(value)),
    async delete(name) {
      await withEntry(name, (entry) => entry.deleteCredential());
    },
  };
}
