import path from 'node:path';
import { z } from 'zod';
import { setupFailure } from '../../../src-shared/failure';
import { isApiKey, type Vault } from '../../ports/storage';
import { createQueue } from '../../base/disk';
import { changeFields, contentOf, type Fields, readFields } from '../../base/versioned-file';
import type { Keyring } from './keyring';

const VERSION = 1;
const SECRET_NAME = /^[\w.-]{1,100}$/;
const MAX_SECRET_LENGTH = 20_000;

const entrySchema = z.discriminatedUnion('place', [
  z.looseObject({ name: z.string(), place: z.literal('system') }),
  z.looseObject({ name: z.string(), place: z.literal('file'), value: z.string() }),
]);
type Entry = z.infer<typeof entrySchema>;
const contentSchema = z.object({ secrets: z.array(entrySchema).default([]) });

/** The file names every kept secret, so the keyring, which may ask for a password, is woken only for its own. */
export function openVault(home: string, keyring: Keyring): Vault {
  const file = path.join(home, 'secrets.json');
  const memory = new Map<string, string>();
  const inTurn = createQueue();
  const entriesOf = (fields: Fields): Entry[] => contentOf(file, contentSchema, fields).secrets;

  async function entries(): Promise<Entry[]> {
    return entriesOf(await readFields(file, VERSION));
  }

  async function entryOf(name: string): Promise<Entry | undefined> {
    return (await entries()).find((entry) => entry.name === name);
  }

  /** Puts `entry` in the place of whatever was kept under the name. */
  async function replace(name: string, old: Entry | undefined, entry?: Entry): Promise<void> {
    if (old || entry) {
      await changeFields(file, VERSION, (fields) => ({
        ...fields,
        secrets: [...entriesOf(fields).filter((other) => other.name !== name), ...(entry ? [entry] : [])],
      }));
    }
    // This comes last, so that a keyring that is gone for good cannot hold a name for ever.
    if (old?.place !== 'system' || entry?.place === 'system') return;
    await keyring.delete(name).catch(() => {
      throw setupFailure(
        'secret-left-behind',
        `The change was made, but the system's secret store is locked or absent, and still has the old "${name}".`,
        "Delete OSCAR's entry there with your keyring manager.",
      );
    });
  }

  return {
    hasSystemStore: () =>
      keyring.probe().then(
        () => true,
        () => false,
      ),

    async list() {
      const kept = (await entries()).filter(({ name }) => !memory.has(name));
      const passing = [...memory.keys()].map((name) => ({ name, place: 'memory' as const }));
      return [...kept.map(({ name, place }) => ({ name, place })), ...passing].sort((a, b) =>
        a.name.localeCompare(b.name),
      );
    },

    async get(name) {
      if (memory.has(name)) return memory.get(name);
      const entry = await entryOf(name);
      return entry?.place === 'system' ? inTurn(() => keyring.get(name)) : entry?.value;
    },

    set: (name, value, place) =>
      inTurn(async () => {
        validate(name, value);
        const old = await entryOf(name);
        if (place === 'system') await keyring.set(name, value);
        if (place === 'memory') {
          memory.set(name, value);
          return replace(name, old);
        }
        memory.delete(name);
        await replace(name, old, place === 'file' ? { name, place, value } : { name, place });
      }),

    delete: (name) =>
      inTurn(async () => {
        memory.delete(name);
        await replace(name, await entryOf(name));
      }),
  };
}

function validate(name: string, value: string): void {
  if (!isApiKey(name) && !SECRET_NAME.test(name)) {
    // The name is not repeated: it may be the secret, typed into the wrong field.
    const remedy = 'Use up to 100 letters, digits, "_", "-" and ".".';
    throw setupFailure('invalid-secret', 'That cannot be the name of a secret.', remedy);
  }
  if (value === '' || value.length > MAX_SECRET_LENGTH) {
    const remedy = `Give it 1 to ${MAX_SECRET_LENGTH} characters.`;
    throw setupFailure('invalid-secret', `The secret "${name}" is ${value ? 'too long' : 'empty'}.`, remedy);
  }
}
